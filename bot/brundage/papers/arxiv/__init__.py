"""arXiv over the network: OAI-PMH, and the search API as the second source."""
