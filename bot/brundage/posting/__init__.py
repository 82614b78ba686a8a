"""From an edition to its posts, through the outbox, to each channel."""
