"""From an edition to public posts: the outbox, review and delivery."""
