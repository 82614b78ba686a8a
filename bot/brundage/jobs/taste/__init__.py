"""Models: training, retraining, versions and track records."""
