"""An arXiv curator: learns a human's taste and posts the day's best papers."""
