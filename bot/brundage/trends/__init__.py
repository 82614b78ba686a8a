"""Term counts, rising terms, their charts, and made-up titles."""
