"""How a paper is written. Like a trait, each mark of style is a phrase that can be shown as it is.

There are few of them, so they can be learnt from picks too few to tell much by single words.
"""

import re

from brundage.domain import Paper
from brundage.scoring.traits import at_least

_MARKS = {
    ";": "uses a semicolon",
    "--": "uses a dash",
    "\N{EM DASH}": "uses a dash",
    "$": "uses mathematics",
    "\\text": "uses TeX emphasis",
    "\\emph": "uses TeX emphasis",
    '"': "uses quotation marks",
    "``": "uses quotation marks",
    "?": "asks a question in its abstract",
    "(1)": "uses a numbered list",
    "(i)": "uses a numbered list",
}
# Each starts with a plain letter, which is found many times as fast as any digit.
_MODEL_SIZE = re.compile(r"B\b(?:(?<=\dB)|(?<=\d B))")
_FACTOR = re.compile(r"x\b(?<=\dx)")


def style(paper: Paper) -> list[str]:
    return [*_of_title(paper.title), *_of_prose(paper.abstract), *_marks(paper.abstract)]


def _of_title(title: str) -> list[str]:
    found = at_least("has a title of {}+ characters", len(title), (41, 61, 81, 101))
    found += at_least("has {} or more hyphens in its title", title.count("-"), (1, 2))
    if any(map(str.isdigit, title)):
        found.append("has a number in its title")
    return found


def _of_prose(abstract: str) -> list[str]:
    count, words = abstract.count, abstract.count(" ") + 1
    in_ten_words = 10 * len(abstract) // words
    return [
        *at_least("has {}+ characters in ten words", in_ten_words, (66, 70, 73, 76, 80)),
        *at_least("has {}+ words in a sentence", words // (count(". ") + 1), (19, 23, 27)),
        *at_least("has {}+ hyphens in 1,000 words", 1000 * count("-") // words, (15, 30, 50)),
        *at_least("has {}+ commas in 1,000 words", 1000 * count(",") // words, (40, 60)),
        *at_least("gives {} or more percentages", count("%"), (1, 3)),
        *at_least("uses brackets {} or more times", count("("), (1, 3)),
        *at_least('says "we" {} or more times', count(" we ") + count("We "), (1, 4)),
    ]


def _marks(abstract: str) -> list[str]:
    # One character is found much faster than several, so each mark's first is tried first.
    used = (mark for mark in _MARKS if mark[0] in abstract and mark in abstract)
    found = list(dict.fromkeys(_MARKS[mark] for mark in used))
    if ":" in abstract.replace(":/", ""):
        found.append("uses a colon")
    if _MODEL_SIZE.search(abstract):
        found.append("gives a model's size")
    if _FACTOR.search(abstract) or "\N{MULTIPLICATION SIGN}" in abstract or "\\times" in abstract:
        found.append("gives a factor, such as 3x")
    return found
