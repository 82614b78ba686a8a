"""An abstract as sentences, and which of them can be read without the ones before."""

import re

_ABBREVIATION = r"e\.g|i\.e|al|vs|cf|approx|resp|incl|w\.r\.t|a\.k\.a|U\.S|Fig|Eq|Sec|Ref|No|Dr|St"
_OPENER = re.compile(
    r"(?:We|In|To|Our|The|This|These|However|Here|Unlike|By|Experiments|Extensive)\b"
)
_SENTENCE_END = re.compile(
    r"[.?!][”\"')]?\s+(?=[“\"'(]?(?:[A-Z0-9Α-ω]|[a-z]+-?[A-Z]))"
    # Where a line break was lost: `results.We show`.
    rf"|(?<=[a-z)]{{2}})\.(?={_OPENER.pattern})"
)
_NOT_AN_END = re.compile(rf"(?:\b(?:{_ABBREVIATION})|(?:^|[\s(])(?:[A-Z]\.)*[A-Z]|[:;] \d|^\d)$")
_LONGEST_SENTENCE = 500
_HEADING = re.compile(
    r"^(?:Abstract|Background|Context|Aims?|Objectives?|Purpose|Approach|Materials and Methods"
    r"|Methods?|Results?|Findings|Conclusions?|Significance)[:.]\s*",
    re.IGNORECASE,
)

_THE_PAPER = (
    r"(?:(?:\w+(?:al|ic|ive)|position|short|brief|survey|research|review|white|demo|case) )?"
    r"(?:paper|work|study|article|report|survey|review|thesis|dissertation|letter"
    r"|note|manuscript|chapter|tutorial|research|contribution|project)\b"
)
_LINKING_WORD = (
    r"here(?:in|by)?|however|therefore|thus|hence|consequently|accordingly|moreover|furthermore"
    r"|additionally|also|specifically|concretely|finally|lastly|first(?:ly)?|second(?:ly)?|third"
    r"|next|then|instead|further|nevertheless|nonetheless|yet|but|overall|notably|importantly"
    r"|crucially|interestingly|surprisingly|remarkably|subsequently|meanwhile|besides|together"
    r"|collectively|ultimately|conversely|alternatively|similarly|indeed|still|so|and"
)
_LINKING_PHRASE = (
    r"in (?:contrast|particular|addition|response|summary|conclusion|turn|doing so|short|fact)"
    r"|by contrast|as (?:a result|a remedy|a solution|such|an alternative)|to (?:this|that) end"
    r"|for (?:example|instance)|more (?:specifically|precisely|importantly)|taken together"
    r"|on the other hand|at the same time|to do so|along (?:this|these) lines?"
    r"|(?:in|with) (?:this|our|the present) " + _THE_PAPER
)
_POINTS_BACK = r"this|these|those|such|it|them|both|above|aforementioned|former|latter"
_LEAD_IN = re.compile(
    rf"(?:{_LINKING_WORD}|{_LINKING_PHRASE})(?:,\s*|\s+(?=we\b|(?:in )?this {_THE_PAPER}))"
    r"|(?:but|yet) "
    # `To address these issues, we`, `Building on this insight, we`, `To fill the gap we`
    rf"|(?:to|towards?|in|for|on|from|with|by|as|given|based|\w+ed|\w+ing|built|driven)\b"
    rf"(?=[^.;:]{{0,90}}?\b(?:{_POINTS_BACK}|the (?:gap|issue|problem|challenge|limitation)s?)\b)"
    rf"(?:(?!\bwe\b)[^.;:]){{1,160}}?,? (?=we\b|(?:in )?this {_THE_PAPER}(?:,| \w+s\b))",
    re.IGNORECASE,
)
_LINKING_ADVERB = re.compile(
    rf"^(we|this {_THE_PAPER}),? (?:therefore|thus|hence|also|further|then|first|instead|next"
    r"|finally|additionally|subsequently|however|here),? ",
    re.IGNORECASE,
)
_THESE_PROBLEMS = (
    r"(?:this|these|both)(?: [\w-]+){0,2}? "
    r"(?:gap|issue|problem|challenge|limitation|question|shortcoming|bottleneck|need)s?"
)
_TRAILING_AIM = re.compile(rf",? (?:designed |in order )?to \w+ {_THESE_PROBLEMS}(?=\.$)")
_OPENING_AIM = re.compile(
    rf"^(?:We|This {_THE_PAPER}) (?:\w+ to )?\w+ {_THESE_PROBLEMS} "
    r"(?:with|through|via|by (?:introducing"
    r"|proposing|presenting|developing)) (?=an? |[^,]{1,70}, an? )"
)

_DANGLING = re.compile(
    r"^(?:It|Its|They|Their|That|Those|Both|Each|Another|Other|One|Here|Such|Doing|\(?\w\))(?!\S)"
    rf"|^(?i:{_LINKING_WORD}|{_LINKING_PHRASE})(?![\w-])"
    r"|^To (?:further|evaluate|validate|verify)\b|\ball (?:two|three|four) (?:gap|challenge|issue)s"
    r"|\beffective solution\b(?! to| for)|\b(?:improve|on|to|with|for) that (?!of|which)\w"
    r"|\bthat both (?:are|can|have)\b|^We (?:\S+ ){1,7}instead\b(?! of)"
    r"|^We hope\b"
    r"|\((?:1|i)\)(?!.*\((?:2|ii)\))"
    r"|^(?:The|Our) (?:resulting|first|second|third|key|core|main|same|other)\b"
    r"|^The (?:method|model|framework|approach|system|algorithm|dataset|benchmark|idea|pipeline)\b"
    r"|\b(?:the (?:former|latter|above)|aforementioned|as follows|the following(?!.*: ))\b"
    r"|^(?:\S+ ){0,8}do(?:ing)? so\b"
    r"|\b(?:address|tackle|solve|study|overcome|bridge|close|fill)(?:e?s)? "
    r"(?:it\b|them\b|both\b|(?:the|that) (?:gap|problem|issue|challenge)s?\b(?! of| between))"
    r"|^(?:\S+ ){1,3}(?:also|its|them|their|they)\b"
    r"|^(?:\S+ ){0,3}[Ii]t\b(?! (?:is|can be) (?:\w+ ){1,4}(?:to|that)\b)"
)
_DEMONSTRATIVE = re.compile(
    rf"\b(?:this(?! {_THE_PAPER}| is the first)|these|such(?! as| that))\b(?!-)", re.IGNORECASE
)
_NEW_CLAUSE = re.compile(r"[;:]| and \S+ $| but |, (?!an? )| while | where ")
_WORDS_IN_A_CLAUSE = 8
_LINK = re.compile(r"https?:|www\.|github\.|\.(?:com|org|io)\b", re.IGNORECASE)


def split_sentences(text: str) -> list[str]:
    sentences = []
    for sentence in _between_full_stops(text):
        # Some abstracts are one long sentence, with semicolons for full stops.
        is_run_on = len(sentence) > _LONGEST_SENTENCE
        *first, last = re.split(r"; (?=[a-z])(?!and |or )", sentence) if is_run_on else [sentence]
        sentences += [*(f"{part}." for part in first), last]
    return sentences


def _between_full_stops(text: str) -> list[str]:
    sentences, start = [], 0
    for end in _SENTENCE_END.finditer(text):
        before = text[start : end.start()]
        in_brackets = "(" in before[-60:].rpartition(")")[2] and ")" not in end[0]
        abbreviated = _NOT_AN_END.search(before[-12:]) and not _OPENER.match(text, end.end())
        if not (in_brackets or abbreviated):
            sentences.append(text[start : end.end()].strip())
            start = end.end()
    return [*sentences, rest] if (rest := text[start:].strip()) else sentences


def without_lead_in(sentence: str) -> str:
    """`To address this, we therefore propose X.` becomes `We propose X.`"""
    text = _HEADING.sub("", sentence)
    while lead_in := _LEAD_IN.match(text):
        text = text[lead_in.end() :]
    text = _TRAILING_AIM.sub("", _LINKING_ADVERB.sub(r"\1 ", text))
    return capitalised(_OPENING_AIM.sub("", capitalised(text)))


def stands_alone(sentence: str) -> bool:
    """False if it leans on an earlier sentence, or is there to give a link."""
    if _DANGLING.search(sentence) or _LINK.search(sentence):
        return False
    if not (pointer := _DEMONSTRATIVE.search(sentence)):
        return True
    before, after = sentence[: pointer.start()], sentence[pointer.end() :]
    if (noun := re.match(r" (\w{4,}?)s?\b", after)) and noun[1] in before:
        return True
    # After a whole clause, `this` mostly points at that clause; `this gap` hardly ever does.
    later = before.split(" ", _WORDS_IN_A_CLAUSE)[_WORDS_IN_A_CLAUSE:]
    return any(map(_NEW_CLAUSE.search, later)) and not re.search(_THESE_PROBLEMS, sentence)


def capitalised(text: str) -> str:
    """A name such as `vLLM` or `π0` keeps its spelling."""
    return text[0].upper() + text[1:] if re.match(r"[a-z][a-z-]*\b(?!-)", text) else text
