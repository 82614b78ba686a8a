"""Living curators: one module per kind of account that can be followed."""
