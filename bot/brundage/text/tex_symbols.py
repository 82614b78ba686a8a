"""What TeX's macros stand for."""

import re
from functools import cache
from typing import Any

ACCENTS = {
    "`": "\u0300", "grave": "\u0300", "'": "\u0301", "acute": "\u0301",
    "^": "\u0302", "hat": "\u0302", "widehat": "\u0302",
    "~": "\u0303", "tilde": "\u0303", "widetilde": "\u0303", "Tilde": "\u0303",
    "=": "\u0304", "bar": "\u0304", "overline": "\u0304", "u": "\u0306", "breve": "\u0306",
    ".": "\u0307", "dot": "\u0307", '"': "\u0308", "ddot": "\u0308",
    "r": "\u030a", "mathring": "\u030a", "H": "\u030b", "v": "\u030c", "check": "\u030c",
    "d": "\u0323", "c": "\u0327", "k": "\u0328", "b": "\u0331",
    "not": "\u0338", "vec": "\u20d7", "overrightarrow": "\u20d7",
}  # fmt: skip
SCRIPTS = {
    "^": dict(zip("0123456789+-−=()ni*∗∘′'†‡⋆★°®™", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ**°′′†‡⋆★°®™", strict=True)),
    "_": dict(zip("0123456789+-−=()∞⊙☉⊕⋆*∗", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎∞☉☉⊕⋆**", strict=True)),
}
DOUBLE_STRUCK = str.maketrans("CHNPQRZ", "ℂℍℕℙℚℝℤ")
# The space in `S\o ren` only ends the macro.
LETTERS = frozenset(["o", "O", "l", "L", "i", "j", "ss", "aa", "ae", "AE", "oe", "OE"])
FRACTIONS = frozenset(["frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac"])
# Their argument is prose, even in a formula.
TEXT_STYLE = re.compile(r"text(?:rm|bf|it|sf|tt|sc|sl|up|normal)?|emph|[mh]box")
SWITCH = re.compile(
    r"bf|it|rm|sf|sc|tt|em|sl|cal|frak|(?:bf|md)series|(?:it|sc|up)shape|(?:rm|sf|tt)family"
    r"|left|right|middle|[bB]igg?[lrm]?|(?:display|text|script|scriptscript)style|(?:no)?limits"
    r"|tiny|small|[lL]arge|LARGE|[hH]uge|(?:script|footnote|normal)size|boldmath|unboldmath"
    r"|xspace|noindent|centering|protect|relax|nobreak|allowbreak|footnotemark|[!/@)\]-]"
)
FORMULA_STYLE = re.compile(
    r"math(?:rm|bf|it|sf|tt|cal|frak|scr|op|bin|rel|normal)|bm|pmb|boldsymbol|operatorname"
    r"|ensuremath|underline|boxed"
)
# Their first argument is no part of the text.
LEFT_OUT = re.compile(
    r"thanks|footnote(?:text)?|tnoteref|label|(?:text)?color|colorbox|[hv]space|[hv]?phantom"
    r"|raisebox|scalebox|begin|end|includegraphics"
)

_OWN = {
    "sim": "~", "ell": "ℓ", "mid": "|", "vert": "|", "lvert": "|", "rvert": "|", "|": "‖",
    "Vert": "‖", "lVert": "‖", "rVert": "‖", "colon": ":", "prime": "′", "ast": "*",
    "langle": "⟨", "rangle": "⟩", "lbrace": "{", "rbrace": "}", "lt": "<", "gt": ">",
    "neg": "¬", "lnot": "¬", "land": "∧", "lor": "∨", "ne": "≠", "le": "≤", "ge": "≥",
    "implies": "⇒", "iff": "⇔", "gets": "←", "bot": "⊥", "Box": "□", "dag": "†",
    "heartsuit": "♡", "diamondsuit": "♢", "clubsuit": "♣", "spadesuit": "♠", "checkmark": "✓",
    "dots": "…", "dotsc": "…", "dotsb": "⋯", "dotsm": "⋯", "eps": "ε", "epsilon": "ε",
    "degree": "°", "arcdeg": "°", "arcsec": "″", "arcmin": "′", "micron": "μm", "sun": "☉",
    "textless": "<", "textgreater": ">", "textunderscore": "_", "textbar": "|",
    "newline": " ", "linebreak": " ", "par": " ", "quad": " ", "qquad": " ", "enspace": " ",
    "thinspace": " ", "\\": " ", ",": " ", ";": " ", ":": " ", " ": " ", "\n": " ",
    "LaTeX": "", "TeX": "", "eg": "e.g.", "ie": "i.e.", "etal": "et al.", "bmod": " mod ",
}  # fmt: skip


@cache
def symbol(name: str) -> str:
    """Empty for a macro whose name is the word, as with `log`, and for one that is not known."""
    if name in _OWN:
        return _OWN[name]
    if not name.isalpha() or not name.isascii():
        return name
    replacement = getattr(_table().get_macro_spec(name), "simplify_repl", None)
    # The table also holds templates, and stand-ins such as `<cit.>`.
    is_symbol = isinstance(replacement, str) and not re.search(r"%|<.+>", replacement)
    return str(replacement) if is_symbol and replacement != name else ""


@cache
def _table() -> Any:
    # Only its table is used: its parser reads prose as TeX and drops what follows a `%`.
    from pylatexenc.latex2text import get_default_latex_context_db

    return get_default_latex_context_db()
