"""Curators' picks: from reading lists and from the accounts that they post to."""
