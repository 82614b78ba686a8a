"""The questions and steps of `brundage init`."""
