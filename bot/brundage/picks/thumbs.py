"""A reader's thumbs. They are picks, so whatever learns from picks learns from them."""

from collections.abc import Sequence

from brundage.context import Context
from brundage.domain import Pick
from brundage.errors import InputError
from brundage.store.papers import get_papers
from brundage.store.picks import remove_picks, save_picks
from brundage.store.state import remember
from brundage.store.thumbs import thumbs_curator
from brundage.text.cleaning import one_line


def give_thumbs(
    context: Context, feed_name: str, paper_ids: Sequence[str], liked: bool | None
) -> None:
    """`liked=None` takes the papers' thumbs back."""
    today = context.clock.now().date()
    with context.db.write() as tx:
        if unknown := set(paper_ids) - get_papers(tx, map(one_line, paper_ids)).keys():
            raise InputError(f"No paper {min(unknown)} is stored. Check the id.")
        curator = thumbs_curator(tx, context.settings, feed_name)
        if liked is None:
            remove_picks(tx, curator, paper_ids)
        else:
            save_picks(tx, curator, [Pick(paper_id, today, liked) for paper_id in paper_ids])
        if curator == context.settings.feeds[feed_name].model:
            remember(tx, new_thumbs_key(curator), True)


def new_thumbs_key(curator: str) -> str:
    """The key in `state` that is set while the curator's model has thumbs to learn from."""
    return f"new thumbs of {curator}"
