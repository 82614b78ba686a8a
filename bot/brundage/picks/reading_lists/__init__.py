"""Reading lists: the files in which people keep the papers they like."""
