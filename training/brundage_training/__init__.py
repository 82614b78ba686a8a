"""Datasets, fitting and evaluation for the models that `brundage.scoring` runs."""
