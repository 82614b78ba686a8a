"""Where papers and picks come from."""
