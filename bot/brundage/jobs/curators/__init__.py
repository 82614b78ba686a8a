"""Recording curators' picks, from files and from their accounts."""
