"""The words of titles: the weekly job, the long view and made-up titles."""
