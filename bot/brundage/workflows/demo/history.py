"""Ten weeks of invented titles, in which a few terms really rise."""

import random
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count

from brundage.domain import INVENTED_PREFIX, Paper
from brundage.text.weeks import monday_of, weeks_before

_FIRST_NUMBER = 1000
_ORDINARY_TITLES_A_WEEK = 200
# How many titles hold each term, week by week.
_RISING = {
    "Lantern Attention": (0, 0, 0, 1, 0, 0, 1, 4, 11, 23),
    "Sleep-Time Distillation": (1, 0, 1, 2, 1, 1, 1, 2, 12, 17),
    "Orchard-7B": (0, 0, 0, 0, 0, 0, 0, 0, 2, 15),
}
_METHODS = (
    "Contrastive Learning", "Diffusion Models", "Graph Neural Networks", "Language Models",
    "Reinforcement Learning", "Vision Transformers", "Mixture of Experts", "Bayesian Optimization",
    "Prompt Tuning", "Federated Learning", "State Space Models", "Active Learning",
    "Normalizing Flows", "Retrieval Augmentation", "Kernel Methods", "Tree Search",
)  # fmt: skip
_TASKS = {
    "cs.CL": ("Machine Translation", "Question Answering", "Summarization", "Code Generation"),
    "cs.CV": ("Object Detection", "Depth Estimation", "Video Captioning", "Scene Reconstruction"),
    "cs.LG": ("Time Series Forecasting", "Anomaly Detection", "Molecule Design", "Tabular Data"),
    "cs.AI": ("Theorem Proving", "Task Planning", "Web Navigation", "Causal Discovery"),
}
_QUALITIES = (
    "Robust", "Scalable", "Sparse", "Calibrated", "Interpretable", "Low-Resource", "Private",
    "Real-Time", "Few-Shot", "Continual", "Multilingual", "On-Device",
)  # fmt: skip
_SHAPES = (
    "{method} for {quality} {task}",
    "{quality} {task} with {method}",
    "Rethinking {method} in {quality} {task}",
    "{task} via {method}: A {quality} Approach",
    "On the Limits of {method} for {quality} {task}",
    "{method}: A Path to {quality} {task}",
)


def invented_history(last_day: date) -> Iterator[Paper]:
    """The papers of the ten weeks before that of `last_day`. They have no authors."""
    chance, numbers = random.Random(0), count(_FIRST_NUMBER)
    weeks = list(zip(*_RISING.values(), strict=True))
    for index, sizes in enumerate(weeks):
        week = weeks_before(monday_of(last_day), len(weeks) - index)
        methods = chance.choices(_METHODS, k=_ORDINARY_TITLES_A_WEEK)
        methods += [term for term, size in zip(_RISING, sizes, strict=True) for _ in range(size)]
        chance.shuffle(methods)
        for position, method in enumerate(methods):
            subject = chance.choice(list(_TASKS))
            title = chance.choice(_SHAPES).format(
                method=method,
                quality=chance.choice(_QUALITIES),
                task=chance.choice(_TASKS[subject]),
            )
            day = week + timedelta(5 * position // len(methods))
            yield Paper(f"{INVENTED_PREFIX}{next(numbers):05}", day, title, categories=(subject,))
