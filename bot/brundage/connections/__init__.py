"""Limits of time and size that every call to an outside server is under."""

LARGEST_REPLY = 16 * 2**20
