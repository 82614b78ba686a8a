"""TeX in titles and abstracts, turned into readable text without losing words."""

import re
import unicodedata
from functools import cache
from typing import Any

from brundage.text.cleaning import one_line

_LOOKS_LIKE_TEX = re.compile(r"[\\${}~]|--|``|''")
_MATH = re.compile(
    r"(?<!\\)\$(?!\d)([^$\s]{1,40}|[\\^_][^$]{1,80})\$(?!\$)"
    # As in Pandoc: `$5 and $10` is money, because a digit follows what would close the formula.
    r"|(?<!\\)\$\$?([^$]{1,400}?)(?<!\\)\$\$?(?!\d)"
    r"|\\\((.{1,400}?)\\\)"
)
_LINK = re.compile(r"\\href\{([^{}]*)\}\{([^{}]*)\}|\\url\{([^{}]*)\}|(https?://[^\s{}\\]+)")
_LAYOUT = re.compile(
    r"\\(?:textcolor|color)(?:\[\w+\])?\{[^{}]*\}|\\[hv]space\*?\{[^{}]*\}"
    r"|\\(?:bf|it|rm|sc|em|small) "
)
_ACCENT = re.compile(
    r"\\([`'^\"~=.]|[cuvHkr](?![a-zA-Z]))\s*(?:\{\s*\\?([a-zA-Z])\s*\}|\\?([a-zA-Z]))"
)
# The space in `S\o ren` only ends the macro.
_LETTER_IN_A_WORD = re.compile(r"(\\(?:[oOlLij]|ss|aa|AA|ae|AE|oe|OE)) (?=[a-z])")
_MATH_ACCENT = re.compile(r"\\(?:wide)?(hat|tilde|bar|vec|dot)\s*\{(\w)\}")
_BLACKBOARD = re.compile(r"\\mathbb\s*\{?([CNQRZ])\b\}?")
_FRACTION = re.compile(r"\\(?:[dt]|nice)?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}")
_SCRIPT_MACRO = re.compile(r"\\text(super|sub)script\s*\{([^{}]*)\}")
_SCRIPT = re.compile(r"([\^_])\s*(?:\{([^{}]*)\}|([^\s\\{}\uf8fe]))")
_MACRO = re.compile(r"\\([a-zA-Z]+)(\s*\{)?|\\(.)")

_COMBINING = {
    "`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306",
    ".": "\u0307", '"': "\u0308", "r": "\u030a", "H": "\u030b", "v": "\u030c", "c": "\u0327",
    "k": "\u0328", "hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "dot": "\u0307",
    "vec": "\u20d7",
}  # fmt: skip
_SCRIPTS = {
    "^": dict(zip("0123456789+-=()ni*∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿⁱ*°", strict=True)),
    "_": dict(zip("0123456789+-=()∞", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎∞", strict=True)),
}
_DOUBLE_STRUCK = dict(zip("CNQRZ", "ℂℕℚℝℤ", strict=True))
_OWN_SYMBOLS = {
    "sqrt": "√",
    "LaTeX": "",
    "TeX": "",
    "sim": "~",
    "ell": "ℓ",
    "mid": "|",
    "newline": " ",
    "colon": ":",
}
_SILENT = re.compile(
    r"bf|it|rm|sf|sc|tt|em|sl|cal|bm|left|right|[bB]igg?[lr]?|displaystyle|limits|xspace|noindent"
    r"|tiny|small|[lL]arge|boldmath|boldsymbol|emph|math(?:rm|bf|it|sf|tt|cal|bb|frak|scr)"
    r"|text(?:rm|bf|it|sf|tt|sc)?"
)
# Private-use stand-ins keep literal characters out of the way of the later passes.
_LITERALS = "{}$_^~-"
_STAND_INS = "".join(chr(0xF8F0 + i) for i in range(len(_LITERALS)))
_WORD_BREAK = "\uf8fe"
_HIDE = str.maketrans(_LITERALS, _STAND_INS)
_REVEAL = str.maketrans(_STAND_INS, _LITERALS)


def readable(tex: str) -> str:
    """`95%`, `&`, prices and the names of unknown macros all survive."""
    if not _LOOKS_LIKE_TEX.search(tex):
        return one_line(tex)
    text = _LINK.sub(_link, _LAYOUT.sub("", tex))
    text = _ACCENT.sub(lambda m: (m[2] or m[3]) + _COMBINING[m[1]], text)
    text = _LETTER_IN_A_WORD.sub(r"{\1}", text)
    text = _SCRIPT_MACRO.sub(lambda m: _script("^" if m[1] == "super" else "_", m[2]), text)
    text = _MATH.sub(_math, text)
    text = _MACRO.sub(_macro, text).replace("{", "").replace("}", "")
    text = re.sub(rf"(?<=[^\W\d]){_WORD_BREAK}", " ", text).replace(_WORD_BREAK, "")
    text = re.sub(r"(?<=[\w.,])~(?=\S)", " ", text)
    for typed, typeset in (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”")):
        text = text.replace(typed, typeset)
    return one_line(unicodedata.normalize("NFC", text.translate(_REVEAL))) or one_line(tex)


def _link(match: re.Match[str]) -> str:
    address = (match[1] or match[3] or match[4] or "").replace("\\", "").translate(_HIDE)
    label = match[2]
    return f"{label} ({address})" if label and label not in (match[1] or "") else address


def _math(match: re.Match[str]) -> str:
    formula = match[1] or match[2] or match[3]
    formula = _BLACKBOARD.sub(lambda m: _DOUBLE_STRUCK[m[1]], formula)
    formula = _MATH_ACCENT.sub(lambda m: m[2] + _COMBINING[m[1]], formula)
    formula = _FRACTION.sub(lambda m: f"{_grouped(m[1])}/{_grouped(m[2])}", formula)
    formula = _MACRO.sub(_macro, formula)
    return _SCRIPT.sub(lambda m: _script(m[1], m[3] or m[2]), formula)


def _grouped(part: str) -> str:
    return part if re.fullmatch(r"\\?\w*|.", part) else f"({part})"


def _script(mark: str, body: str) -> str:
    small, body = _SCRIPTS[mark], body.replace(_WORD_BREAK, "")
    if all(char in small for char in body):
        return "".join(small[char] for char in body)
    return mark + _grouped(body)


def _macro(match: re.Match[str]) -> str:
    name, opens_argument, escaped = match.groups()
    if escaped:
        return " " if escaped in "\\,;: " else "" if escaped in "!/-" else escaped.translate(_HIDE)
    brace = "{" if opens_argument else ""
    if _SILENT.fullmatch(name):
        return brace
    if (symbol := _symbol(name)) and symbol != name:
        return symbol.translate(_HIDE) + brace
    # With an argument it is a style, and the argument is the text. Alone, its name is the word.
    styles_text = opens_argument and not match.string.startswith("}", match.end())
    return brace if styles_text else f"{_WORD_BREAK}{name}{brace}"


def _symbol(name: str) -> str:
    if name in _OWN_SYMBOLS:
        return _OWN_SYMBOLS[name]
    replacement = getattr(_symbol_table().get_macro_spec(name), "simplify_repl", None)
    # The table also holds templates, and stand-ins such as `<cit.>`.
    is_symbol = isinstance(replacement, str) and not re.search(r"%|<.+>", replacement)
    return str(replacement) if is_symbol else ""


@cache
def _symbol_table() -> Any:
    # Only its table is used: its parser reads prose as TeX and drops what follows a `%`.
    from pylatexenc.latex2text import get_default_latex_context_db

    return get_default_latex_context_db()
