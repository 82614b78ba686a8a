"""What a language model wrote, checked against the paper before anyone reads it."""

import re
import unicodedata

from brundage.editions.sentence_chooser import words_of
from brundage.errors import BrundageError
from brundage.text.tex import readable

_SHORTEST, _LONGEST = 15, 400
_LEAST_SHARE_FROM_THE_PAPER = 0.3
_STEM_LETTERS = 5
_PREFACE = re.compile(r"^(?:(?:sure\W+)?here(?: is|['’]s)[^:]{0,80}|summary|tl;?dr):\s*", re.I)
_REFUSAL = re.compile(
    r"\bI(?: cannot| can['’]t| can not| won['’]t| will not| do not| don['’]t| am|['’]m)\b"
    r"|\b(?:sorry|apologi[sz]e|as an AI|please provide|lo siento|no puedo|désolée?|je ne peux"
    r"|tut mir leid|ich kann|desculpe|não posso|mi dispiace|non posso|извините|не могу)\b"
    r"|抱歉|对不起|我无法|申し訳|すみません|죄송",
    re.IGNORECASE,
)
_LINK = re.compile(
    r"\w+://(?:[!-~]*\w)?|\bwww\.(?![\w-])|(?:[\w-]+\.)+[a-z]{2,}(?:/[!-~]*\w)?", re.I | re.ASCII
)
# Persian and Indic scripts need these within words. Beside ASCII they could only hide a link.
_JOINER = re.compile(r"(?<=[^\0-~])[\u200c\u200d](?=[^\0-~])")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_THOUSANDS_SEPARATOR = re.compile(r"(?<=\d)(?<!\b0)[,. ](?=\d{3}(?!\d))")
_NUMBER_WORDS = {
    "two": "2", "twice": "2", "three": "3", "four": "4", "five": "5", "six": "6", "seven": "7",
    "eight": "8", "nine": "9", "ten": "10", "eleven": "11", "twelve": "12", "twenty": "20",
    "thirteen": "13", "fourteen": "14", "fifteen": "15", "sixteen": "16", "seventeen": "17",
    "eighteen": "18", "nineteen": "19",
    "thirty": "30", "forty": "40", "fifty": "50", "sixty": "60", "seventy": "70", "eighty": "80",
    "ninety": "90", "hundred": "100", "thousand": "1000",
}  # fmt: skip
_MAGNITUDE = re.compile(r"\b([mbt])(?:r?illion)s?\b|(?<=\d) ?([mbt])\b", re.IGNORECASE)


class Unusable(BrundageError):
    """Its text completes "the language model…", and never quotes the reply."""


def checked_sentence(reply: str, paper_text: str, language: str) -> str:
    """The reply as one plain line. `paper_text` is the title and abstract that the model read."""
    # Reasoning models think aloud first.
    answer = reply.rpartition("</think>")[2].strip()
    if len(answer) > 2 * _LONGEST or "<think>" in answer:
        raise Unusable("wrote more than a sentence")
    visible = "".join(
        char
        for index, char in enumerate(answer)
        if unicodedata.category(char) != "Cf" or _JOINER.match(answer, index)
    )
    sentence = _PREFACE.sub("", readable(visible.replace("**", "")))
    sentence = re.sub(r'^["“]([^"“”]*)["”]$', r"\1", sentence)
    if _REFUSAL.search(sentence):
        raise Unusable("refused")
    if not _SHORTEST <= len(sentence) <= _LONGEST:
        raise Unusable("wrote too little or too much")
    if not _links(sentence) <= _links(paper_text):
        raise Unusable("gave a link that the abstract lacks")
    if not _numbers(sentence) <= _numbers(paper_text):
        raise Unusable("gave a number that the abstract lacks")
    if language.casefold() == "english" and not _is_about(sentence, paper_text):
        raise Unusable("wrote of something else")
    return sentence


def _links(text: str) -> set[str]:
    return {link.lower() for link in _LINK.findall(unicodedata.normalize("NFKC", text))}


def _numbers(text: str) -> set[str]:
    """`1,500.5`, `1.500,5` and `１５００.５` are one number, as are `three` and `3`.

    A magnitude counts as another: `7B` and `7 billion` both give `7` and `b`.
    """
    text = unicodedata.normalize("NFKC", text)
    text = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    found = set(_NUMBER.findall(_THOUSANDS_SEPARATOR.sub("", text).replace(",", ".")))
    found |= {(word or letter).lower() for word, letter in _MAGNITUDE.findall(text)}
    words = (word.removesuffix("fold") for word in words_of(text))
    return found | {_NUMBER_WORDS[word] for word in words if word in _NUMBER_WORDS}


def _is_about(sentence: str, paper_text: str) -> bool:
    ours, theirs = (
        {word[:_STEM_LETTERS] for word in words_of(text) if len(word) >= _STEM_LETTERS}
        for text in (sentence, paper_text)
    )
    return len(ours & theirs) >= _LEAST_SHARE_FROM_THE_PAPER * len(ours)
