"""The offline demo and its invented papers."""
