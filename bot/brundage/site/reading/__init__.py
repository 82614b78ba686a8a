"""The private pages of a feed: reading, thumbs and mutes. Each is behind a signed link."""
