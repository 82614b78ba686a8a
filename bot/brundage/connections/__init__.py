"""What every call to an outside server shares: limits of time and size, and odd replies."""

LARGEST_REPLY = 16 * 2**20
# What reading a reply raises when it is not of the documented shape.
MALFORMED = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
