"""Limits of time and size that every call to an outside server is under."""
