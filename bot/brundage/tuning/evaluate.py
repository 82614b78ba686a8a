"""Measuring a model on days later than any that it learnt from."""

import logging
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from brundage.config.feeds import FeedSettings
from brundage.context import Context
from brundage.errors import InputError
from brundage.models.registry import LoadedModel
from brundage.models.train import NO_PRIOR, recipe_for, stored_examples
from brundage.models.unseen import FEWEST_UNSEEN_PICKS, curator_of, seen_until
from brundage.models.versions import feeds_on, find_version, load_version, version_phrase
from brundage.progress import progress
from brundage.scoring.batch import batches
from brundage.scoring.scorer import Influence, Scorer, TrainedScorer
from brundage.scoring.terms import Array
from brundage.scoring.wording import is_telling
from brundage.text.cleaning import counted
from brundage_training.evaluation import Figures, Volumes, calibration_error, curve, measure
from brundage_training.examples import FEWEST_PICKS, Examples
from brundage_training.gathering import MOST_PAPERS
from brundage_training.kinds import train_model
from brundage_training.recipe import Recipe

log = logging.getLogger(__name__)

MODEL, WITHOUT_AUTHORS, BASELINE, CHANCE = "model", "without authors", "2017 logistic", "chance"
_HELD_OUT_SHARE = 0.2
_PICKS_FOR_STEADY_FIGURES = 50
_TERMS_EACH_WAY = 15


@dataclass(frozen=True)
class Request:
    name: str
    version: str | None = None
    curator: str | None = None
    feed: str | None = None
    since: date | None = None
    baseline: bool = True
    without_authors: bool = False


@dataclass(frozen=True)
class Evaluation:
    """`refitted` says that a stand-in was measured, since the model had seen these days."""

    model: LoadedModel
    curator: str
    refitted: bool
    feed: FeedSettings
    later: Examples
    days: int
    figures: dict[str, Figures]
    curves: dict[str, tuple[Array, Array]]
    calibration_error: float
    terms_for: list[Influence]
    terms_against: list[Influence]
    notes: list[str]


def evaluate(context: Context, request: Request) -> Evaluation:
    feed = _feed_for(context, request)
    version = find_version(context, request.name, request.version)
    model = load_version(context, version.name, version.number)
    curator = request.curator or curator_of(context, model.name, model.card) or _no_picks(model)
    seen = seen_until(context, model.name, model.card)
    examples = stored_examples(context, curator, most_papers=MOST_PAPERS)
    earlier, later = _split(curator, examples, seen, request.since)
    notes: list[str] = []
    refitted = later.papers[0].day <= seen
    scorer = model.scorer
    if refitted or request.without_authors:
        recipe = _same_recipe(context, model, later.papers[0].day, notes)
    if refitted:
        notes.insert(0, _refit_note(model, curator, earlier))
        scorer = _refit(context, curator, earlier, recipe)

    scores = {MODEL: _scores(scorer, later)}
    if request.without_authors:
        blind = _refit(context, curator, earlier, _without_authors(recipe))
        scores[WITHOUT_AUTHORS] = _scores(blind, later)
    if request.baseline:
        scores |= _baseline(earlier, later, notes)
    scores[CHANCE] = np.zeros(len(later))
    if later.picks < _PICKS_FOR_STEADY_FIGURES:
        notes.append(f"With only {later.picks} picks to find, these figures are rough.")

    volumes = Volumes.of_feed(
        later, scores[MODEL], feed.threshold, feed.min_papers, feed.max_papers
    )
    terms = [term for term in model.scorer.strongest_terms() if is_telling(term.feature)]
    return Evaluation(
        model=model,
        curator=curator,
        refitted=refitted,
        feed=feed,
        later=later,
        days=len(volumes.posted),
        figures={name: measure(later, some, volumes) for name, some in scores.items()},
        curves={name: curve(later, some) for name, some in scores.items() if name != CHANCE},
        calibration_error=calibration_error(later, scores[MODEL]),
        terms_for=[term for term in terms if term.weight > 0][:_TERMS_EACH_WAY],
        terms_against=[term for term in terms[::-1] if term.weight < 0][:_TERMS_EACH_WAY],
        notes=notes,
    )


def _feed_for(context: Context, request: Request) -> FeedSettings:
    """The one named, or the first on this model, or one with the default settings."""
    feeds = context.settings.feeds
    if request.name in feeds and feeds[request.name].topic:
        raise InputError(
            f"{request.name} is a topic feed, which has no curator's picks to be measured on. "
            f"`brundage tune --feed {request.name}` shows what it would post."
        )
    name = request.feed or next(iter(feeds_on(context, request.name)), None)
    return context.settings.feed_named(name)[1] if name else FeedSettings()


def _no_picks(model: LoadedModel) -> str:
    raise InputError(
        f"No picks of {model.name} are stored, so there is nothing to measure it on. Add them "
        f"with `brundage picks add {model.name} FILE` or `brundage picks sync`, or name another "
        "curator with --curator."
    )


def _split(
    curator: str, examples: Examples, seen: date, since: date | None
) -> tuple[Examples, Examples]:
    """Everything before some day, and the days from it on that the curator covered."""
    # On a day that holds only looked-up picks, any ranking would be perfect.
    has_others = np.isin(examples.days, examples.days[~examples.liked])
    covered = (examples.sample_weight > 0) & has_others
    pick_days = examples.days[examples.liked & covered]
    start = since.toordinal() if since else seen.toordinal() + 1
    if not since and (pick_days >= start).sum() < FEWEST_UNSEEN_PICKS <= len(pick_days):
        start = pick_days[-max(round(_HELD_OUT_SHARE * len(pick_days)), FEWEST_UNSEEN_PICKS)]
    later = examples.where(covered & (examples.days >= start))
    if later.picks < FEWEST_UNSEEN_PICKS or later.picks == len(later):
        raise InputError(
            f"The later days that {curator} covered hold "
            f"{counted(later.picks, 'pick')} among {counted(len(later), 'stored paper')}. "
            f"Measuring needs {FEWEST_UNSEEN_PICKS} picks and other papers beside them. Add picks, "
            "store more papers with `brundage backfill`, or give an earlier day with --since."
        )
    return examples.where(examples.days < start), later


def _same_recipe(context: Context, model: LoadedModel, first_day: date, notes: list[str]) -> Recipe:
    """The model's own, less a prior that has seen the days to be measured."""
    card = model.card
    recipe = recipe_for(context, model.name, card.kind, NO_PRIOR)
    if card.prior:
        try:
            prior = recipe_for(context, model.name, card.kind, card.prior).prior
        except InputError:
            prior = None
        if prior and prior.card.last_day < first_day:
            recipe = replace(recipe, prior=prior)
        else:
            notes.append(f"The refit had no prior, since {card.prior} may have seen these days.")
    return replace(recipe, use_authors=card.uses_authors)


def _without_authors(recipe: Recipe) -> Recipe:
    prior = recipe.prior if recipe.prior and not recipe.prior.card.uses_authors else None
    return replace(recipe, use_authors=False, prior=prior)


def _refit(context: Context, curator: str, earlier: Examples, recipe: Recipe) -> TrainedScorer:
    if earlier.picks < FEWEST_PICKS or not earlier.sample_weight[~earlier.liked].any():
        raise InputError(
            f"The days before those to be measured hold {counted(earlier.picks, 'pick')} of "
            f"{curator} among {counted(len(earlier), 'stored paper')}, which is too little to fit "
            "a model that has not seen the answers. Add picks from other days, or give a later "
            "day with --since."
        )
    log.info("Fitting a model on the days up to %s, to measure it.", earlier.papers[-1].day)
    return train_model(curator, earlier, recipe, context.clock.now()).scorer


def _refit_note(model: LoadedModel, curator: str, earlier: Examples) -> str:
    return (
        f"These days are not new to {version_phrase(model.name, model.version)}, so the figures "
        f"are those of its recipe, refitted on the {counted(earlier.picks, 'pick')} of {curator} "
        "before them. Nothing was stored."
    )


def _scores(scorer: Scorer, later: Examples) -> Array:
    parts = []
    with progress("Scoring", len(later)) as advance:
        for batch in batches(later.papers):
            parts.append(scorer.scores(batch))
            advance(len(batch.papers))
    return np.concatenate(parts)


def _baseline(earlier: Examples, later: Examples, notes: list[str]) -> dict[str, Array]:
    from brundage_training.baseline import baseline_scores

    log.info("Fitting the 2017 logistic recipe, to compare; --no-baseline skips this.")
    margins = baseline_scores(earlier, later.papers)
    if margins is None:
        notes.append("Too few earlier picks are stored to fit the 2017 logistic recipe.")
        return {}
    notes.append(f"The 2017 recipe learnt from {counted(earlier.picks, 'earlier pick')}.")
    return {BASELINE: margins}
