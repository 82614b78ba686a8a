"""Settings: one module per section, joined in `settings` and read by `loading`."""
