"""Learn the sentence chooser's weights: fit on SciTLDR's `train`, choose the penalty on `dev`."""

import json
from collections import Counter
from statistics import mean

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import Ridge

from benchmarks.summaries import records_of, rouge
from brundage.editions.sentence_chooser import WEIGHTS_FILE, best_sentence, candidates

CREDIT = "Learned from SciTLDR (Cachola, Lo, Cohan and Weld, 2020; allenai/scitldr, Apache-2.0)."
PENALTIES = (50, 100, 200, 400, 800)
FEWEST_SENTENCES_WITH_A_FEATURE = 25


def examples(records):
    """The target is how far a sentence lies above the others of its abstract."""
    rows, targets = [], []
    for record in records:
        found = candidates(record["title"], record["abstract"])
        scores = np.array([rouge(candidate.text, record) for candidate in found])
        rows += [candidate.features for candidate in found]
        targets += list(scores - scores.mean())
    return rows, targets


def fits(rows, targets):
    """The weights at each penalty."""
    counts = Counter(name for row in rows for name in row)
    common = {name for name, count in counts.items() if count >= FEWEST_SENTENCES_WITH_A_FEATURE}
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {name: row[name] for name in common & row.keys()} for row in rows
    )
    names = vectorizer.feature_names_
    # Measures are standardised. Words are not, so that the penalty weighs most on rare ones.
    scales = np.array([1 if ":" in name else np.std([row[name] for row in rows]) for name in names])
    scaled = matrix.multiply(1 / scales).tocsr()
    for penalty in PENALTIES:
        weights = Ridge(penalty, tol=1e-6).fit(scaled, targets).coef_ / scales
        yield penalty, dict(zip(names, weights.round(5).tolist(), strict=True))


def main():
    dev, tried = records_of("dev"), []
    for penalty, weights in fits(*examples(records_of("train"))):
        score = mean(rouge(best_sentence(r["title"], r["abstract"], weights), r) for r in dev)
        print(f"penalty {penalty}: {score:.4f} on dev")
        tried.append((score, penalty, weights))
    WEIGHTS_FILE.write_text(json.dumps({"credit": CREDIT, "weights": max(tried)[2]}) + "\n")


if __name__ == "__main__":
    main()
