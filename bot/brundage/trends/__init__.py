"""Terms, rises, charts and made-up titles. Values in, values out."""
