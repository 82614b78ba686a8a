"""Where posts go: one module per network."""
