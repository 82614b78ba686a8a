"""Where papers come from: arXiv and files."""
