"""Getting papers into the store: polls, backfills and files."""
