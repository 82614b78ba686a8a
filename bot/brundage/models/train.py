"""Training a model from a curator's stored picks."""

import logging
from dataclasses import replace
from datetime import date
from functools import partial

from brundage.context import Context
from brundage.errors import InputError
from brundage.models.registry import LoadedModel, encoder, load_model, save_model
from brundage.scoring.shipped import DEFAULT_MODEL
from brundage.scoring.with_prior import MOST_DEPTH, depth
from brundage.store.papers import get_papers, papers_per_day
from brundage.store.picks import curators, picks_of
from brundage.store.pruning import sample_of_day
from brundage.store.references import works_not_on_arxiv
from brundage_training.examples import Examples
from brundage_training.gathering import Judged, gather_examples
from brundage_training.kinds import DEFAULT_KIND, check_kind, train_model
from brundage_training.recipe import Prior, Recipe

log = logging.getLogger(__name__)

NO_PRIOR = "none"


def train(
    context: Context,
    name: str,
    kind: str | None,
    prior: str | None,
    *,
    fetch: bool,
    bounded: bool = False,
) -> LoadedModel:
    """Train, store the new version and put it in use.

    `bounded` is for when an edition is waiting on a small server: it keeps to retraining's limit
    on papers, and does not try the sentence encoder.
    """
    recipe = recipe_for(context, name, kind, prior)
    if not bounded:
        recipe = replace(recipe, encode=encoder(context))
    if fetch:
        from brundage.picks.background import gather_background

        gather_background(context, name)
    most_papers = context.settings.retraining.most_papers if bounded else None
    examples = stored_examples(context, name, most_papers=most_papers)
    log.info("Learning from %s picks in %s papers.", f"{examples.picks:,}", f"{len(examples):,}")
    model = train_model(name, examples, recipe, context.clock.now())
    return LoadedModel(name, save_model(context, name, model), model.scorer, model.card)


def recipe_for(
    context: Context, name: str, kind: str | None = None, prior: str | None = None
) -> Recipe:
    """`prior` is a model's name or `none`. Unless given, the shipped one is on offer."""
    recipe = Recipe(kind or DEFAULT_KIND, context.settings.training.use_authors)
    check_kind(recipe.kind)
    # A curator's earlier model has seen the answers to their validation days.
    by_default = prior is None and recipe.kind == DEFAULT_KIND and name != DEFAULT_MODEL
    if prior == NO_PRIOR or not (prior or by_default):
        return recipe
    if recipe.kind != DEFAULT_KIND:
        raise InputError(f"The kind {recipe.kind} takes no prior. Leave out --kind or --prior.")
    start = load_model(context, prior or DEFAULT_MODEL)
    if objection := _objection(start, recipe):
        if not prior:
            return recipe
        raise InputError(f"The model {prior} {objection}. Name another, or give --prior none.")
    return replace(recipe, prior=Prior(start.name, start.scorer, start.card, insisted=bool(prior)))


def _objection(prior: LoadedModel, recipe: Recipe) -> str | None:
    if prior.card.uses_authors and not recipe.use_authors:
        return "favours known authors, and training.use_authors is off"
    if depth(prior.scorer) >= MOST_DEPTH:
        return f"already holds {MOST_DEPTH} priors, which is the most"
    return None


def stored_examples(
    context: Context,
    name: str,
    *,
    since: date = date.min,
    until: date | None = None,
    most_papers: int | None = None,
) -> Examples:
    """The curator's picks among the papers of those days, as they were known on `until`.

    Past `most_papers`, the papers that were not picked are sampled.
    """
    with context.db.read() as tx:
        picks = picks_of(tx, name)
        works = works_not_on_arxiv(tx, name, context.clock.now().date())
        if not picks and not works:
            known = ", ".join(curators(tx))
            raise InputError(
                f"No curator is named {name}.{f' The curators are: {known}.' if known else ''} "
                f"Add picks with `brundage picks add {name} FILE_OR_ID...`."
            )
        if until:
            picks = [pick for pick in picks if (pick.picked_on or until) <= until]
        last = until or date.max
        papers = get_papers(tx, [pick.paper_id for pick in picks])
        # A turn of retraining asks several times, and `picks sync` has said it.
        if (missing := len(picks) - len(papers)) and not until:
            log.info("Left out, since their papers are not stored: %s of the picks.", missing)
        judged = [
            Judged(paper, pick)
            for pick in picks
            if (paper := papers.get(pick.paper_id)) and since <= paper.day <= last
        ]
        judged += [
            Judged(work, pick, on_arxiv=False) for work, pick in works if since <= work.day <= last
        ]

        per_day = papers_per_day(tx, since, last)
        today = until or max([context.clock.now().date(), *per_day])
        return gather_examples(
            name, judged, per_day, partial(sample_of_day, tx), today, most_papers
        )
