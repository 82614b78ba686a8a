"""Counts of votes, as spreadsheets and servers spell them."""

import re

# 1234 and 1234.0, or with thousands set apart as in 1,234, 1.234 and 1 234.
_COUNT = re.compile(r"(\d{1,3}(?:[,.'’\s]\d{3}){1,2}|\d{1,9})(?:[.,]00?)?")


def parse_votes(text: str) -> int | None:
    match = _COUNT.fullmatch(text)
    return int(re.sub(r"\D", "", match[1])) if match else None
