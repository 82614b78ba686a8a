"""Queries by title and author, answered as arXiv's search (Elasticsearch) answers them.

A quoted phrase matches its words in order, anywhere in a title, whatever their case, punctuation or
plural. Stop words match any word. A word with an apostrophe or a point inside is one word, and TeX
is indexed as it is written. Unquoted, a field takes one word. Anything else is a syntax error.
"""

import re
from functools import cache

_TOKEN = re.compile(r'\s*(?:([()]|AND\b|OR\b)|(ti|au):(?:"([^"]*)"|(\w+)(?![^\s)])))')
_STOP_WORDS = "a an and are as at be by for in is it of on or that the to with"
LONGEST_QUERY = 4000


@cache
def _words(text):
    return [word.removesuffix("s") for word in re.findall(r"\w+(?:['’.]\w+)*", text.lower())]


def _has_phrase(text, phrase):
    words, stop_words = _words(text), {word.removesuffix("s") for word in _STOP_WORDS.split()}
    wanted = [(at, word) for at, word in enumerate(_words(phrase)) if word not in stop_words]
    if not wanted or wanted[0][1] not in words:
        return False
    return any(
        all(words[start + at - wanted[0][0] :][:1] == [word] for at, word in wanted)
        for start in range(len(words))
    )


def parse_query(query):
    """A test of a paper. Raises ValueError where arXiv would answer 400."""
    if _TOKEN.sub("", query).strip() or len(query) > LONGEST_QUERY:
        raise ValueError(query)
    tokens = _TOKEN.findall(query)

    def term():
        symbol, field, phrase, word = tokens.pop(0)
        if symbol == "(":
            inner = expression()
            tokens.pop(0)
            return inner
        if field == "ti":
            return lambda paper: _has_phrase(paper.title, phrase or word)
        return lambda paper: any(_has_phrase(name, phrase or word) for name in paper.authors)

    def joined(operator, left, right):
        return lambda paper: operator(test(paper) for test in (left, right))

    def expression():
        test = term()
        while tokens and tokens[0][0] in ("AND", "OR"):
            test = joined(all if tokens.pop(0)[0] == "AND" else any, test, term())
        return test

    return expression()
