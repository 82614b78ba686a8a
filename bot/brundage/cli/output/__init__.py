"""The text, tables and JSON that commands print."""
