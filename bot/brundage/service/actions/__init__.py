"""Running on GitHub Actions, where every run starts on an empty disk."""
