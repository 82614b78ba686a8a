"""Training a new model on recent picks, and putting it in use if it beats the old one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from enum import StrEnum

from brundage.context import Context
from brundage.errors import InputError
from brundage.models.due import is_new_to
from brundage.models.registry import LoadedModel, load_card, load_model, save_model
from brundage.models.train import NO_PRIOR, recipe_for, stored_examples
from brundage.models.versions import load_version, version_phrase
from brundage.scoring.model_file import Model
from brundage.scoring.shipped import SHIPPED_NAMES, shipped_card
from brundage.store.retraining import DatedPick
from brundage.text.cleaning import counted
from brundage_training.examples import FEWEST_PICKS, Examples
from brundage_training.kinds import DEFAULT_KIND, train_model
from brundage_training.recipe import Prior, Recipe
from brundage_training.trial import FEWEST_TRIAL_PICKS, Trial, hold_trial, trial_days

_WINDOW = timedelta(days=365)
# A curator with fewer picks can spare none, however old.
_PICKS_ALWAYS_KEPT = 1000
_PAPERS_PER_PICK = 3
_MOST_TRIAL_PAPERS = 12_000
# A model from a smaller share of the old one's picks is probably worse, and must win clearly.
_COMPARABLE_SHARE = 0.8


class Ending(StrEnum):
    REPLACED = "replaced"
    KEPT = "kept"
    WAITING = "waiting"
    HELD = "held"
    FAILED = "failed"


@dataclass(frozen=True)
class Turn:
    model: str
    ending: Ending
    detail: str
    trial: Trial | None = None

    @property
    def failed(self) -> bool:
        return self.ending is Ending.FAILED

    def __str__(self) -> str:
        return f"{self.model}: {self.detail}"


class _TooSoon(Exception):
    """The message says what is lacking."""


def challenge(context: Context, name: str, picks: Sequence[DatedPick], *, dry_run: bool) -> Turn:
    """The model that is put in use is the very one that was tried."""
    old = load_model(context, name)
    try:
        new, first, last = _train_challenger(context, old, picks)
        trial = hold_trial(old.scorer, new.scorer, _trial_examples(context, name, first, last))
    except _TooSoon as lack:
        return Turn(name, Ending.WAITING, f"Waiting for more picks. {lack}")
    rival = version_phrase(name, old.version)
    figures = (
        f"average precision {trial.new:.3f} against {trial.old:.3f} for {rival}, "
        f"on {counted(trial.picks, 'pick')} of {first} to {last}"
    )
    is_underdog = old.version is None or new.card.picks < _COMPARABLE_SHARE * old.card.picks
    if not (trial.is_clearly_won if is_underdog else trial.is_won):
        doubt = ", a lead that may be chance" if trial.is_won else ""
        return Turn(
            name, Ending.KEPT, f"Kept the old model. A new one had {figures}{doubt}.", trial
        )
    if dry_run:
        return Turn(name, Ending.REPLACED, f"A new model would be put in use: {figures}.", trial)
    if load_card(context, name) != old.card:
        return Turn(name, Ending.HELD, "Another version was put in use meanwhile, and stays.")
    card = new.card.model_copy(update={"notes": (*new.card.notes, f"Retrained: {figures}.")})
    version = save_model(context, name, replace(new, card=card))
    return Turn(name, Ending.REPLACED, f"Version {version} is now in use: {figures}.", trial)


def _train_challenger(
    context: Context, old: LoadedModel, picks: Sequence[DatedPick]
) -> tuple[Model, date, date]:
    """A model of the days before the trial, and the trial's first and last day."""
    most_papers = context.settings.retraining.most_papers
    since = _window_start([pick.day for pick in picks if pick.liked], most_papers)
    if _builds_on_shipped(old):
        since = max(since, shipped_card(old.name).last_day + timedelta(1))
    too_few = _TooSoon(
        f"A trial needs {FEWEST_TRIAL_PICKS} on judged days after {old.card.last_day}."
    )
    if sum(pick.liked and pick.day > old.card.last_day for pick in picks) < FEWEST_TRIAL_PICKS:
        raise too_few
    examples = _examples(context, old.name, since, most_papers)
    if (days := trial_days(examples, old.card.last_day)) is None:
        raise too_few
    first, last = days
    examples = examples.where(examples.days < first.toordinal())
    has_news = any(since <= pick.day < first and is_new_to(old.card, pick) for pick in picks)
    counted_picks = (examples.liked & (examples.sample_weight > 0)).sum()
    if not has_news or counted_picks < FEWEST_PICKS or examples.liked.all():
        raise _TooSoon(f"Those since {first} are kept for the trial, and too few others are new.")
    recipe = _recipe(context, old, first)
    return train_model(old.name, examples, recipe, context.clock.now()), first, last


def _window_start(latest_first: Sequence[date], most_papers: int) -> date:
    """A year back, or further for a short list; but no further than memory allows."""
    start, most_picks = date.min, most_papers // _PAPERS_PER_PICK
    if len(latest_first) > _PICKS_ALWAYS_KEPT:
        start = min(latest_first[0] - _WINDOW, latest_first[_PICKS_ALWAYS_KEPT])
    return max(start, latest_first[most_picks]) if len(latest_first) > most_picks else start


def _examples(context: Context, name: str, since: date, most_papers: int) -> Examples:
    today = context.clock.now().date()
    try:
        return stored_examples(context, name, since=since, until=today, most_papers=most_papers)
    except InputError as lack:
        raise _TooSoon(lack) from None


def _trial_examples(context: Context, name: str, first: date, last: date) -> Examples:
    """Read again, and whole if they fit: a sample would blur the top of the ranking."""
    most_papers = min(_MOST_TRIAL_PAPERS, context.settings.retraining.most_papers)
    examples = _examples(context, name, first, most_papers)
    examples = examples.where((examples.sample_weight > 0) & (examples.days <= last.toordinal()))
    if examples.picks < FEWEST_TRIAL_PICKS or examples.liked.all():
        raise _TooSoon(f"Too few days since {first} have been judged.")
    return examples


def _builds_on_shipped(old: LoadedModel) -> bool:
    """The shipped model holds what came before the install, so later picks are added to it."""
    return old.name in SHIPPED_NAMES and (old.version is None or old.card.prior == old.name)


def _recipe(context: Context, old: LoadedModel, trial_start: date) -> Recipe:
    """The old model's kind and prior."""
    if _builds_on_shipped(old):
        return _on_shipped(recipe_for(context, old.name, DEFAULT_KIND, NO_PRIOR), context, old.name)
    recipe = recipe_for(context, old.name, old.card.kind, old.card.prior or NO_PRIOR)
    prior = recipe.prior
    # A prior that is itself retrained may have seen the trial's days, which would flatter it.
    if prior and prior.name in SHIPPED_NAMES and prior.card.last_day >= trial_start:
        return _on_shipped(recipe, context, prior.name)
    return recipe


def _on_shipped(recipe: Recipe, context: Context, name: str) -> Recipe:
    shipped = load_version(context, name, None)
    if shipped.card.uses_authors and not recipe.use_authors:
        return replace(recipe, prior=None)
    return replace(recipe, prior=Prior(name, shipped.scorer, shipped.card, insisted=True))
