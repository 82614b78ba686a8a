"""One module per use case; each joins the parts below it."""
