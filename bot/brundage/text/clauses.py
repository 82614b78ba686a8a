"""Shorter forms of a sentence, for where room is tight. None may change what it claims."""

import re

from brundage.text.sentences import capitalised, stands_alone

_FEWEST_CHARACTERS = 55
_WORTH_OF_A_WHOLE_CLAUSE = 1.3
_ANOTHER_VERB = (
    r",? and (?=we\b|(?:then |further )?(?:show|demonstrate|propose|find|prove|provide|present"
    r"|introduce|use|apply|evaluate|develop|derive|release|study|analy[sz]e|establish)s?\b)"
)
_CLAUSE = re.compile(
    rf"{_ANOTHER_VERB}|[;:] | ?[—；，] ?| – "
    r"|, (?=(?:which|where|thereby|thus|with|such as|inspired by|robust to"
    r"|(?:[a-z]+ly )?[a-z]{3,}ing(?!,| and))\b)"
)
_PHRASE = re.compile(
    r",? (?=(?:by \w+ing|via|through|using|while|without|with|across|for|under|based on"
    r"|in order to|such as|including|rather than|instead of|that|which|where|during|within"
    r"|featuring|(?:guided|powered) by"
    r"|consisting of|designed to|and an?(?= )|and [\w-]+(?=, an? )"
    r"|to (?:en\w+|\w+(?:ate|ize|ify|ove|uce))|and \w+[^s\W]s (?=the|an?\b))\b)"
)
# What comes before one of these may be untrue without it.
_QUALIFIER = re.compile(
    r"\b(?:but|yet|only|unless|except|(?:al)?though|whereas|however|if|provided|assuming)\b(?!-)"
    r"|(?<!even )\bwhen\b"
)
_BEFORE_THE_MAIN_CLAUSE = re.compile(
    r"(?:[^.;]*?,? (?=we )(?<!which )(?<!and ))(?<!^We )"
    r"|(?:While|Although|Despite|When|If|By|Using|Unlike|Across|Through|With|In|On|To)\b[^,]*, "
)
_CONDITION_OF_A_FINDING = re.compile(
    r".*?\b(?:show|find|demonstrate|prove|reveal|argue|observe)s? that,? "
    r"(?:when|if|while|although|despite|by|as|with|without|under|even|once|for|in)\b[^,]*(?:, |$)"
)
_UNFINISHED = re.compile(
    r"\b(?:an?|the|of|and|or|is|are|that|which|both|between|from|can|not|\w+ly|such|so|more|enough"
    r"|\w+(?<![be])ed|shows?|finds?|demonstrates?|allows?|accounts?|\w+[iy]zes|aligns)$"
    # Within a list whose length was announced.
    r"|\b(?:two|three|four) [\w -]{1,40}: "
)
_NEEDS_WITH = re.compile(
    r"\b(?:replac|combin|fus|integrat|align|augment|equip)(?:es?|s|ing)? [^,]{1,70}$"
)
_ANNOUNCEMENT = re.compile(r"(?:We|This \w+) (?:propose|introduce|present|develop)s? ")
_MOTIVE = re.compile(
    r"(?:While|Although|Unlike|Despite|Motivated by|Inspired by|Departing from) .*?, (?=we )"
)
_AIM = re.compile(r"(?:To|In order to) (?!the |our ).*?, (?=we )")
_POINTS_AT_THE_AIM = re.compile(r"\b(?:its?|the[my]|their|this|these|such)\b")
_ABBREVIATION = re.compile(r" \(([A-Z][\w-]*[A-Z])s?\)")
_NAME = re.compile(r"([^,:(]{2,70}?)(?: \(([^()]+)\))?[,:] (?=an? |the )")


def without_announcement(sentence: str, title: str) -> str:
    """`We propose Tern, a model that…` as `A model that…`, under a title that names Tern."""
    if motive := _MOTIVE.match(sentence):
        sentence = capitalised(sentence[motive.end() :])
    announcement = _ANNOUNCEMENT.match(sentence)
    if not announcement or re.search(_ANOTHER_VERB, sentence):
        return sentence
    rest = sentence[announcement.end() :]
    if name := _NAME.match(rest):
        named = any(each and each.casefold() in title.casefold() for each in name.groups())
        return capitalised(rest[name.end() :] if named else rest)
    return capitalised(rest) if rest.startswith(("a ", "an ")) else sentence


def without_asides(sentence: str) -> str:
    """Without an opening aim, and without abbreviations that it gives but does not use."""
    aim = _AIM.match(sentence)
    if aim and not _POINTS_AT_THE_AIM.search(sentence, aim.end()):
        main = capitalised(sentence[aim.end() :])
        sentence = main if stands_alone(main) else sentence

    def if_used(abbreviation: re.Match[str]) -> str:
        before = re.findall(r"[^\W_]+", sentence[: abbreviation.start()])
        # `Two models (BERT)` names an example, and abbreviates nothing.
        initials = "".join(word[0].upper() for word in before)
        is_spare = initials.endswith(abbreviation[1]) and sentence.count(abbreviation[1]) == 1
        return "" if is_spare else abbreviation[0]

    return _ABBREVIATION.sub(if_used, sentence)


def clause_cuts(sentence: str) -> list[str]:
    """The sentence up to each clause, or phrase such as `by training on…`; the best first."""
    worth = {cut: float(len(cut)) for cut in _cuts(sentence, _PHRASE)}
    worth |= {cut: len(cut) * _WORTH_OF_A_WHOLE_CLAUSE for cut in _cuts(sentence, _CLAUSE)}
    return sorted(worth, key=worth.__getitem__, reverse=True)


def _cuts(sentence: str, boundary: re.Pattern[str]) -> list[str]:
    preamble = None if sentence.startswith("We ") else _BEFORE_THE_MAIN_CLAUSE.match(sentence)
    preamble = _CONDITION_OF_A_FINDING.match(sentence) or preamble
    earliest = (preamble.end() if preamble else 0) + _FEWEST_CHARACTERS
    cuts = []
    for found in boundary.finditer(sentence, earliest):
        kept, lost = sentence[: found.start()].rstrip(" ,"), sentence[found.start() :]
        is_open = kept.count("(") > kept.count(")") or kept.count("“") > kept.count("”")
        is_halfway = _UNFINISHED.search(kept) or (
            lost.startswith(" with ") and _NEEDS_WITH.search(kept)
        )
        if not (is_open or is_halfway or _QUALIFIER.search(lost)):
            cuts.append(f"{kept}…")
    return cuts
