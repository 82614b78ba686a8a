"""Questions that an operator asks of a model: evaluate, tune and explain."""
