"""Which papers to post, and in what words. Values in, values out."""
