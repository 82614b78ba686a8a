"""Training models, keeping their versions, and replacing one with a better."""
