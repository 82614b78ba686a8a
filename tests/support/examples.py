"""Training without a database."""

import random
from collections import defaultdict
from datetime import UTC, date, datetime

import numpy as np
from sklearn.metrics import roc_auc_score

from brundage.domain import Pick
from brundage.scoring.batch import Batch
from brundage_training.gathering import Judged, gather_examples
from brundage_training.kinds import train_model
from brundage_training.recipe import Recipe
from tests.support.curated import is_picked


def examples_of(papers, picked=is_picked, rejected=(), votes=lambda _: None, **options):
    by_day = defaultdict(list)
    for paper in papers:
        by_day[paper.day].append(paper)
    judged = [
        Judged(paper, Pick(paper.id, votes=votes(paper))) for paper in papers if picked(paper)
    ]
    judged += [Judged(paper, Pick(paper.id, liked=False)) for paper in rejected]
    per_day = {day: len(some) for day, some in by_day.items()}

    def sample_of(day, most):
        return random.Random(0).sample(by_day[day], min(most, len(by_day[day])))

    return gather_examples("me", judged, per_day, sample_of, date(2027, 1, 1), **options)


def trained(examples, kind="blend", **recipe):
    return train_model("me", examples, Recipe(kind, **recipe), datetime(2027, 1, 1, tzinfo=UTC))


def auc(model, papers, picked=is_picked):
    return roc_auc_score(np.array([picked(p) for p in papers]), model.scorer.scores(Batch(papers)))
