"""Judging papers for a feed, and selecting those that make its edition."""
