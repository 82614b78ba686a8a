"""The use cases that join features: a page each, read top to bottom."""
