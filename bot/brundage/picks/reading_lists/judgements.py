"""The values of a `liked` column. A spreadsheet saves TRUE and FALSE in its own language."""

import re

_YES = (
    "yes y true t 1 +1 x like liked love ja j oui si sí sì sim tak ano да 是 はい "
    "wahr vrai verdadero verdadeiro vero waar sant sand sann tosi prawda pravda igaz doğru истина "
    "👍 ✓ ✔ ✅ ☑ ❤ ♥ ⭐ ★"
)
_NO = (
    "no n false f 0 -1 dislike disliked nein non nee nej nei não nie ne нет 否 いいえ "
    "falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis yanliş yanlış ложь "
    "👎 ✗ ✘ ✖ ❌ 🚫"
)
_MEANINGS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
# An emoji's skin tone and style, and the decimals of 1.0.
_IGNORED = re.compile("[\U0001f3fb-\U0001f3ff\ufe0e\ufe0f]|(?<=\\d)[.,]0+$")


def parse_liked(cell: str) -> bool | None:
    """None for a value that is not understood."""
    return _MEANINGS.get(_IGNORED.sub("", cell.lower()))
