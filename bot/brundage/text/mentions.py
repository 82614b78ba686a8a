"""The arXiv papers that a text mentions.

A number shaped like an id counts only where something says "arXiv": DOIs end the same way.
"""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from urllib.parse import unquote

from brundage.text.ids import canonical_id

_OLD_ARCHIVES = (
    "acc-phys|adap-org|alg-geom|ao-sci|astro-ph|atom-ph|bayes-an|chao-dyn|chem-ph|cmp-lg|comp-gas|"
    "cond-mat|cs|dg-ga|funct-an|gr-qc|hep-ex|hep-lat|hep-ph|hep-th|math|math-ph|mtrl-th|nlin|"
    "nucl-ex|nucl-th|patt-sol|physics|plasm-ph|q-alg|q-bio|quant-ph|solv-int|supr-con"
)
_OLD_ID = rf"(?:{_OLD_ARCHIVES})(?:\.[a-z-]{{2,20}})?/\d{{7}}"
ID_PATTERN = rf"(?:\d{{4}}\.\d{{4,5}}|{_OLD_ID})(?!\d)"

# Libraries' proxies rewrite the host, as in arxiv-org.ezproxy.example.edu.
_PROXIED = r"arxiv[.-]org\.[\w.-]{0,60}(?:proxy|oclc)[\w.-]{0,60}"
_HOST = rf"(?:arxiv|ar5iv|alphaxiv)\.org(?::\d{{2,5}})?|xxx\.lanl\.gov|{_PROXIED}"
_PAGE = r"abs|pdf|html|format|ps|src|e-print|bibtex|overview|(?:ftp|PS_cache)/arxiv/\w{2,6}/\d{4}"
# People still write the subject before a new id, as in cs.LG/1706.03762.
_SUBJECT = rf"(?:(?:{_OLD_ARCHIVES}|stat|eess|econ|q-fin)(?:\.[a-z-]{{2,20}})?[/\]] ?)??"
_LEAD_INS = (
    rf"(?:{_HOST})/+(?:{_PAGE})/+(?:arxiv:)?{_SUBJECT}",
    r"arxiv-sanity(?:-lite)?\.com/|paperswithcode\.com/paper/",
    r"(?:huggingface\.co|hf\.co|arxiv-vanity\.com)/papers/",
    r"(?:scirate\.com|papers\.cool)/arxiv/",
    r"arxiv(?:\.org)?(?:[\s_~-]{0,3}(?:e-?prints?|preprint|id))?[^a-z0-9]{0,5}"
    rf"(?:abs/)?{_SUBJECT}",
    r'eprint ?= ?[{"]',
    # An old id names its archive, which is context enough.
    rf"(?<![/.-])(?={_OLD_ID})",
    r"corr\W{1,4}(?:vol\W{1,3})?abs/",
)
_MENTION = re.compile(
    rf"(?<![a-z0-9])(?:{'|'.join(_LEAD_INS)})(?P<id>{ID_PATTERN})"
    r"|\d{4}arxiv(?P<bibcode>\d{4}[.\d]\d{4})[a-z]"
    r"|journals/corr/abs-(?P<dblp>\d{4}-\d{4,5})(?!\d)",
    re.ASCII | re.IGNORECASE,
)
_HINT = re.compile(r"\d{4}[.-]?\d{3}")
_BARE = re.compile(rf"({ID_PATTERN})(?:v\d+)?(?:\.pdf)?(?:\s*\[[\w., -]+\])?", re.ASCII | re.I)
# Full-width forms come from East Asian keyboards, invisible breaks from web pages. NFKC would also
# make a digit of a footnote's mark.
_AS_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(
    map(ord, "\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff")
)
_AS_ASCII |= dict.fromkeys(map(ord, "\xa0\u2009\u202f\u3000"), ord(" "))
_FIRST_OLD_MONTH, _FIRST_MONTH, FIRST_FIVE_DIGIT_MONTH = "9101", "0704", "1501"


def mentioned_ids(text: str) -> list[str]:
    """Ids in links, arXiv's DOIs and citations such as `arXiv:1706.03762`, each once, in order."""
    # Redirects quote their target; JSON, TeX and Markdown escape its punctuation.
    plain = _plain(unquote(text)).replace("\\", "")
    if not _HINT.search(plain):
        return []
    found = (_issued(_spelled(match)) for match in _MENTION.finditer(plain))
    return list(dict.fromkeys(filter(None, found)))


def bare_id(text: str) -> str | None:
    """The id that is all of `text`. For fields that should hold an arXiv id."""
    match = _BARE.fullmatch(_plain(text).strip())
    return _issued(match[1]) if match else None


def named_ids(text: str) -> list[str]:
    """The papers that someone means by an id, a link or a citation."""
    paper_id = bare_id(text)
    return [paper_id] if paper_id else mentioned_ids(text)


def issued_by(today: date, paper_ids: Iterable[str]) -> list[str]:
    """Without ids of a month still to come, one of which makes arXiv refuse a whole request."""
    latest_month = f"{today + timedelta(days=2):%y%m}"
    return [paper_id for paper_id in paper_ids if "/" in paper_id or paper_id[:4] <= latest_month]


def _plain(text: str) -> str:
    return text if text.isascii() else text.translate(_AS_ASCII)


def _spelled(match: re.Match[str]) -> str:
    if bibcode := match["bibcode"]:
        return f"{bibcode[:4]}.{bibcode[4:].lstrip('.')}"
    return match["id"] or match["dblp"].replace("-", ".")


def _issued(text: str) -> str | None:
    """The id, if arXiv could have issued it. A link cut short leaves too few digits."""
    paper_id = canonical_id(text)
    if paper_id is None:
        return None
    if "/" in paper_id:
        return None if _FIRST_MONTH <= paper_id[-7:-3] < _FIRST_OLD_MONTH else paper_id
    month, number = paper_id.split(".")
    digits = 5 if month >= FIRST_FIVE_DIGIT_MONTH else 4
    return paper_id if month >= _FIRST_MONTH and len(number) == digits and int(number) else None
