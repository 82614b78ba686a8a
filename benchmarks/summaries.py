"""How near the chosen sentence comes to people's one-sentence summaries, on SciTLDR.

python -m benchmarks.summaries [dev|test]
"""

import gzip
import json
import re
import sys
from collections import Counter
from pathlib import Path
from statistics import mean, stdev

from brundage.editions.sentence_chooser import best_sentence, words_of
from brundage.text.sentences import split_sentences

DATA = Path(__file__).parents[2] / "shared/data/summaries.jsonl.gz"
CUE = re.compile("propose|introduce|present|in this paper", re.IGNORECASE)


def records_of(part):
    with gzip.open(DATA) as lines:
        return [record for record in map(json.loads, lines) if record["part"] == part]


def rouge(sentence, record):
    """ROUGE-1 F, unstemmed, against the best of the record's summaries."""
    ours = Counter(words_of(sentence))
    references = [Counter(words_of(summary)) for summary in record["summaries"]]
    return max(2 * (ours & each).total() / (ours.total() + each.total()) for each in references)


def choices(record):
    sentences = split_sentences(record["abstract"])
    return {
        "The first sentence": sentences[0],
        "The first with a cue word": next(filter(CUE.search, sentences), sentences[0]),
        "Brundage": best_sentence(record["title"], record["abstract"]),
        "The best sentence, with hindsight": max(sentences, key=lambda each: rouge(each, record)),
    }


def main(part="test"):
    scores = {}
    for record in records_of(part):
        for chooser, sentence in choices(record).items():
            scores.setdefault(chooser, []).append(rouge(sentence, record))
    for chooser, values in scores.items():
        print(f"{mean(values):.4f} ± {stdev(values) / len(values) ** 0.5:.3f}  {chooser}")


if __name__ == "__main__":
    main(*sys.argv[1:])
