"""Evaluating a model, tuning a threshold and explaining a verdict."""
