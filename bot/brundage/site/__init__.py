"""The static site and its Atom feeds."""
