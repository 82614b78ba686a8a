"""Features, model files, forward passes and reasons. Values in, values out."""
