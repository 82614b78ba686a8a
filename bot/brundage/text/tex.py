"""TeX in titles and abstracts, turned into readable text without losing words or meaning."""

import re
import sys
import unicodedata
from collections import deque
from collections.abc import Iterable

from brundage.text import tex_symbols as known
from brundage.text.cleaning import one_line
from brundage.text.tex_tree import Group, Literal, Macro, Node, parse

_LOOKS_LIKE_TEX = re.compile(r"[\\${}~]|--|``|''")
# A tilde ties two words together, except in `z~6`, where it means "about".
_TIE = re.compile(r"(?<=[^\s(\[=<>~])(?!(?<=\b[a-zMRT])~\d)~(?!\s)")
# Some sources lose every backslash, and `frac{3}{2}` must not become 32.
_LOST_BACKSLASH = re.compile(r"(?=(?:frac|sqrt|tilde|emph|mbox|(?:math|text)[a-z]{2,4})\{)")
# Word processors write β as `\b{eta}`, and γ as `\{gamma}`.
_SPLIT_GREEK = re.compile(r"\\([bku])\{(eta|appa|psilon)\}|\\\{([A-Za-z]+)\}")
# A citation's key means nothing to a reader, but after "in" or "by" the sentence needs it.
_CITATION = re.compile(r"(\b(?:in|by|of|from|see|to|on))?[~ ]?\\citep?(?:\[[^\]\\]*\])*\{[^{}]*\}")
_LIGATURES = (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"))
_OPTION = re.compile(r"\*|\[([^\[\]]*)\]")
_CODE_POINT = re.compile(r"(?:0?x|U\+)([0-9a-f]{1,6})|(\d{1,7})", re.IGNORECASE)
_SCRIPTED = r"[\u0300-\u036f\u20d7]*(?:[⁰¹²³⁴-⁹⁺⁻ⁿ₀-₉]+|_\w)?"
# What needs no brackets under a bar or a root: a number, a letter, a call or a bracket.
_ONE_TERM = re.compile(
    rf"√?(?:\d+(?:\.\d+)?|\S|[^\W\d]*\([^()]*\)|\|[^|]*\|){_SCRIPTED}|[A-Za-z]{{3,}}"
)
_PLAIN_SCRIPT = {
    "^": re.compile(r".|\d+\.?\d*|[A-Za-z]{2,}"),
    "_": re.compile(r".|[^\W¹²³⁰-ⁿ]+|[\d.]+"),
}
_SET = re.compile(r"\s*[-+]?\w{1,2}(?:\s*,\s*[-+]?\w{1,2})+\s*")
_ROMAN = {
    str(number): name
    for number, name in enumerate(["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X"], 1)
}


def readable(tex: str) -> str:
    """`95%`, `&`, prices and the names of unknown macros all survive."""
    if not _LOOKS_LIKE_TEX.search(tex):
        return one_line(tex)
    mended = _SPLIT_GREEK.sub(_greek, tex) if "\\" in tex else _LOST_BACKSLASH.sub(r"\\", tex)
    if "\\cite" in mended:
        mended = _CITATION.sub(lambda citation: citation[0] if citation[1] else "", mended)
    try:
        text = _Reader(parse(mended), in_formula=False).read()
    except RecursionError:
        return one_line(tex)
    return one_line(unicodedata.normalize("NFC", text)) or one_line(tex)


class _Reader:
    """Reads the nodes of one group. A macro takes its arguments from those that follow it."""

    def __init__(self, nodes: Iterable[Node], in_formula: bool) -> None:
        self._nodes, self._in_formula = deque(nodes), in_formula
        self._pieces: list[str] = []

    def read(self) -> str:
        while self._nodes:
            if piece := self._next():
                self._pieces.append(piece)
        return "".join(self._pieces)

    def _next(self) -> str:
        match self._nodes.popleft():
            case Macro(name):
                return self._macro(name)
            case Literal(text):
                return text
            case Group("}", [str(text)]) if not self._in_formula and _SET.fullmatch(text):
                return f"{{{text}}}"
            case Group("}", [Macro("sc"), str(text)]) if text.strip().upper() in _ROMAN.values():
                return text.strip().upper()  # An ion, as in `H{\sc i}`.
            case Group("}", nodes):
                return _Reader(nodes, self._in_formula).read()
            case Group(_, nodes):
                return self._formula(nodes)
            case "^" | "_" as mark if self._in_formula or self._script_follows():
                return self._script(mark, self._argument(in_formula=True))
            case text:
                return self._text(text)

    def _formula(self, nodes: list[Node]) -> str:
        """Spaces at its edges stay only where they part two words."""
        text = _Reader(nodes, in_formula=True).read()
        if not (self._before().isalnum() and text.lstrip()[:1].isalpha()):
            text = text.lstrip()
        return text if self._after(spaces=True).isalnum() else text.rstrip()

    def _script_follows(self) -> bool:
        """Outside a formula, a bare mark is as likely to belong to `snake_case`."""
        if self._nodes and isinstance(macro := self._nodes[0], Macro):
            return macro.name.isalpha()
        return self._group_follows() or self._before() == "ℓ"

    def _text(self, text: str) -> str:
        if self._in_formula:
            return text.replace("~", " ")
        if "~" in text:
            text = _TIE.sub(" ", f"{self._before()}{text}")[1:]
        for typed, typeset in _LIGATURES:
            text = text.replace(typed, typeset)
        return text

    def _macro(self, name: str) -> str:
        if name in known.ACCENTS and (accented := self._accent(name)) is not None:
            return accented
        if (built := self._construct(name)) is not None:
            return built
        if known.SWITCH.fullmatch(name):
            if name in ("left", "right"):
                self._take(re.compile(r"\."))
            elif name.isalpha() and name != "xspace":
                self._skip_spaces()
            return ""
        if known.TEXT_STYLE.fullmatch(name):
            return self._argument(in_formula=False, whole_word=True)
        if known.FORMULA_STYLE.fullmatch(name):
            return self._argument(self._in_formula or name != "underline", whole_word=True)
        if known.LEFT_OUT.fullmatch(name):
            self._take(_OPTION)
            if self._group_follows():
                self._nodes.popleft()
            return ""
        if symbol := known.symbol(name):
            return self._symbol(name, symbol)
        return self._word(name)

    def _construct(self, name: str) -> str | None:
        """The macros that arrange their arguments."""
        if name in known.FRACTIONS and (self._in_formula or not self._after().isalpha()):
            return self._fraction(self._argument(True), self._argument(True))
        match name:
            case "sqrt":
                degree = self._take(_OPTION)
                root = f"√{_term(self._argument(True))}"
                root += " " if self._in_formula and self._after(spaces=True).isalnum() else ""
                return f"{self._script('^', degree[1])}{root}" if degree and degree[1] else root
            case "over" | "choose" if self._in_formula:
                top, self._pieces = "".join(self._pieces).strip(), []
                bottom, self._nodes = _Reader(self._nodes, True).read().strip(), deque()
                return self._fraction(top, bottom) if name == "over" else f"C({top}, {bottom})"
            case "binom" | "tbinom" | "dbinom":
                return f"C({self._argument(True)}, {self._argument(True)})"
            case "overset" | "stackrel" | "underset":
                script = self._argument(True)
                return self._argument(True) + self._script("_" if "under" in name else "^", script)
            case "textsuperscript" | "textsubscript":
                return self._script("^" if "super" in name else "_", self._argument(False))
            case "mathbb" | "Bbb":
                letters = self._argument(True)
                return letters.translate(known.DOUBLE_STRUCK) if len(letters) == 1 else letters
            case "pmod":
                return f" (mod {self._argument(True)})"
            case "unicode":
                return _character(self._argument(True))
            case "texorpdfstring":
                return (self._argument(), self._argument())[0]
            case "ion":
                element, stage = self._argument(), self._argument()
                is_numeral = re.fullmatch(r"[ivx]+\W*", stage)
                return f"{element} {stage.upper() if is_numeral else _ROMAN.get(stage, stage)}"
            case "SI" | "qty" if self._group_follows():
                return f"{self._argument()} {self._argument()}"
            case "href" if self._nodes and isinstance(self._nodes[0], Literal):
                address = self._next()
                label = self._next() if self._group_follows() else ""
                return address if label in address else f"{label} ({address})"
        return None

    def _accent(self, name: str) -> str | None:
        """None where a letter such as `\\H` or `\\b` is the author's own macro."""
        is_letter = len(name) == 1 and name.isalpha()
        if not self._group_follows():
            following = self._after()
            if not following or (is_letter and self._in_formula):
                return None
            if not self._in_formula and not following.isalpha() and following != "\\":
                return None
        marked = self._argument().replace("ı", "i").replace("ȷ", "j")
        if not marked:
            return name if len(name) == 1 else ""
        if name == "overline":
            return "".join(letter + known.ACCENTS[name] for letter in marked)
        return marked[0] + known.ACCENTS[name] + marked[1:]

    def _fraction(self, top: str, bottom: str) -> str:
        """Bracketed where a neighbour would otherwise join its numerator or denominator."""
        fraction, before = f"{_term(top)}/{_term(bottom)}", self._before()
        if before.isdigit() and top.isdigit() and bottom.isdigit():
            return f" {fraction}"  # A mixed number.
        following = self._after() if self._in_formula else ""
        is_factor = following.isalnum() or following in ("(", "^", "/", "{")
        if is_factor or before == "/" or (self._in_formula and (before.isalnum() or before == ")")):
            return f"({fraction})"
        return fraction

    def _script(self, mark: str, body: str) -> str:
        small, tight = known.SCRIPTS[mark], body.replace(" ", "")
        if all(char in small for char in tight) and tight not in ("in", "ni", "nn"):
            return "".join(small[char] for char in tight)
        if mark == "^" and tight in ("st", "nd", "rd", "th"):
            return tight
        runs_on = self._in_formula and self._after(spaces=True).isalnum()
        if _PLAIN_SCRIPT[mark].fullmatch(body):
            return f"{mark}{body}{' ' if runs_on else ''}"
        return mark + _term(body) if body.startswith("(") else f"{mark}({body})"

    def _symbol(self, name: str, symbol: str) -> str:
        if self._in_formula and name.isalpha():
            # `\Delta t` is one quantity, and `z\sim 2` has a space on both sides or on none.
            if (symbol.isalpha() and self._after().isalnum()) or (
                not symbol.isalpha() and (self._before() != " " or not self._pieces)
            ):
                self._skip_spaces()
        elif name in known.LETTERS and self._after().islower():
            self._skip_spaces()
        return symbol

    def _word(self, name: str) -> str:
        """An unknown macro is a style if it has an argument. Otherwise its name is the word."""
        styles_text = self._group_follows() and self._nodes[0] != Group("}")
        if styles_text and not self._in_formula:
            return ""
        before = " " if self._before().isalpha() else ""
        if styles_text:
            argument = self._argument()
            argument = _term(argument) if name.islower() else f"({argument})"
            return f"{before}{name}{'' if argument.startswith('(') else ' '}{argument}"
        after = " " if self._in_formula and self._after(spaces=True).isalnum() else ""
        return f"{before}{name}{after}"

    def _argument(self, in_formula: bool | None = None, whole_word: bool = False) -> str:
        """A group, a macro or one character. A style without braces leaves its word where it is."""
        self._skip_spaces()
        if not self._nodes or (whole_word and not self._group_follows()):
            return ""
        outer, pieces = self._in_formula, self._pieces
        self._in_formula, self._pieces = outer if in_formula is None else in_formula, []
        first = self._nodes[0]
        if isinstance(first, str):
            self._take(re.compile(".", re.DOTALL))
            text = first[0]
        elif (
            isinstance(first, Macro)
            and first.name not in known.ACCENTS
            and (symbol := known.symbol(first.name))
        ):
            self._nodes.popleft()
            text = symbol
        else:
            text = self._next()
            if isinstance(first, Macro) and known.SWITCH.fullmatch(first.name):
                text = self._argument()
        self._in_formula, self._pieces = outer, pieces
        return text if whole_word else text.strip()

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Remove what the pattern matches at the start of the text that follows."""
        if not (self._nodes and isinstance(text := self._nodes[0], str)):
            return None
        if match := pattern.match(text):
            self._nodes.popleft()
            if rest := text[match.end() :]:
                self._nodes.appendleft(rest)
        return match

    def _skip_spaces(self) -> None:
        self._take(re.compile(r"\s+"))

    def _group_follows(self) -> bool:
        return (
            bool(self._nodes)
            and isinstance(first := self._nodes[0], Group)
            and not first.is_formula
        )

    def _before(self) -> str:
        return self._pieces[-1][-1] if self._pieces else " "

    def _after(self, spaces: bool = False) -> str:
        """About the next character to be shown; a space counts only with `spaces`."""
        for node in self._nodes:
            if isinstance(node, Group):
                return "{"
            if isinstance(node, Macro):
                if node.name == "right" or not node.name.isalpha():
                    return "\\"
                return "(" if node.name == "left" else known.symbol(node.name)[:1] or node.name[0]
            text = node.text if isinstance(node, Literal) else node
            if first := (text if spaces else text.lstrip())[:1]:
                return first
        return ""


def _greek(match: re.Match[str]) -> str:
    symbol = known.symbol(match[3] or match[1] + match[2])
    return symbol if symbol.isalpha() else match[0]


def _term(text: str) -> str:
    return text if not text or _ONE_TERM.fullmatch(text) else f"({text})"


def _character(code: str) -> str:
    if not (match := _CODE_POINT.fullmatch(code)):
        return code
    number = int(match[1], 16) if match[1] else int(match[2])
    return chr(number) if number <= sys.maxunicode else ""
