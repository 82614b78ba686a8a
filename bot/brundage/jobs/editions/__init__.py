"""The daily job: what is due, and each feed's choice from it."""
