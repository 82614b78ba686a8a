"""Outside text made safe to store and show."""

import re

# Control characters, the overrides that reverse what follows, lone surrogates, the byte order mark
# (which X refuses) and non-characters.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)


def one_line(text: str) -> str:
    """Fold white space and drop what a terminal, XML or Postgres would choke on."""
    # Most abstracts are clean already, and splitting them all would slow `import` by a tenth.
    if "  " not in text and text.isprintable():
        return text.strip()
    folded = " ".join(text.split())
    return folded if folded.isprintable() else " ".join(_UNPRINTABLE.sub("", folded).split())


def spreadsheet_cell(text: str) -> str:
    """A CSV cell that a spreadsheet opens as text, never as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def counted(number: int, noun: str) -> str:
    """`1 paper`, `1,500 papers`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
