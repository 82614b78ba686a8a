"""Prose that may hold TeX, as a tree. Whatever is not well-formed stays text."""

import re
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Macro:
    name: str


@dataclass(frozen=True)
class Literal:
    """Text to be shown as it is, such as a link."""

    text: str


@dataclass
class Group:
    """What stands in braces, or in a formula. `closer` is what ends it."""

    closer: str
    nodes: list["Node"] = field(default_factory=list)

    @property
    def is_formula(self) -> bool:
        return self.closer not in ("}", "")


Node = str | Macro | Literal | Group

_TOKEN = re.compile(
    r"(?:\\url|(?P<href>\\href))\s*\{(?P<address>[^{}]*)\}"
    r"|(?P<link>https?://(?:[^\s{}\\$]|\\[_#%&~])+)"
    r"|\\verb(?P<fence>[|+!])(?P<verbatim>.{0,200}?)(?P=fence)"
    r"|\\(?P<macro>[a-zA-Z]+|.)"
    r"|(?:(?!https?://)[^\\${}^_])+|.",
    re.DOTALL,
)
_BRACE = re.compile(r"\\.|[{}]", re.DOTALL)
_FORMULA = re.compile(r"(\$\$?)((?:[^$\\]|\\.){1,400})\1(\d?)", re.DOTALL)
_ONLY_IN_FORMULAS = re.compile(r"[\\^_{=<>]")
_PROSE = re.compile(r"[a-z]{2,},? [a-z]{2,}|\s$", re.IGNORECASE)
_CLOSERS = {"(": r"\)", "[": r"\]"}


def parse(tex: str) -> list[Node]:
    paired = _paired_braces(tex)
    stack, position = [Group("")], 0
    while token := _TOKEN.match(tex, position):
        top, text = stack[-1], token[0]
        opened = None
        if top.is_formula and tex.startswith(top.closer, position):
            text = stack.pop().closer
        elif text == "$":
            if closer := _formula_at(tex, position):
                opened, text = Group(closer), closer
            else:
                top.nodes.append(Literal(text))
        elif token["macro"] in _CLOSERS:
            opened = Group(_CLOSERS[token["macro"]])
        elif text == "{":
            opened = Group("}") if position in paired else None
        elif text == "}":
            while position in paired and len(stack) > 1 and stack.pop().closer != "}":
                pass  # A formula that was left open ends with its group.
        else:
            top.nodes += _leaves(token)
        if opened:
            top.nodes.append(opened)
            stack.append(opened)
        position += len(text)
    return stack[0].nodes


def _leaves(token: re.Match[str]) -> list[Node]:
    if token[0] == "\\":  # At the very end.
        return []
    if token["macro"]:
        return [Macro(token["macro"])]
    if token["verbatim"] is not None:
        return [Literal(token["verbatim"])]
    if (address := token["link"] or token["address"]) is None:
        return [token[0]]
    link = Literal(address.replace("\\", ""))
    return [Macro("href"), link] if token["href"] else [link]


def _paired_braces(tex: str) -> set[int]:
    paired, opened = set[int](), list[int]()
    for brace in _BRACE.finditer(tex):
        if brace[0] == "{":
            opened.append(brace.start())
        elif brace[0] == "}" and opened:
            paired |= {opened.pop(), brace.start()}
    return paired


def _formula_at(tex: str, position: int) -> str | None:
    """The dollars that open a formula here. Those of `$5 and $10` are money."""
    if not (match := _FORMULA.match(tex, position)):
        return None
    dollars, inside, digit_follows = match.groups()
    if _ONLY_IN_FORMULAS.search(inside.replace(r"\%", "")):
        is_money = inside[0].isdigit() and inside[-1].isspace() and bool(_PROSE.search(inside[:-1]))
    elif inside.lstrip()[:1].isdigit():
        is_money = bool(digit_follows or _PROSE.search(inside))
    else:
        is_money = bool(digit_follows) and " " in inside
    return None if is_money else dollars
