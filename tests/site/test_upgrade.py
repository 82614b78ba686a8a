"""The first site after an upgrade from release 0.1.0, before any new week is posted."""

from brundage.store.state import remember
from tests.support.site import build, text_of
from tests.support.stored_editions import make_week, store_editions
from tests.support.titles import Titles, week


def test_old_terms_run_to_date_and_what_grew_is_not_blank(any_bot):
    titles = Titles().ordinary(range(14)).plant("Moltbook", {8: 21, 9: 9, 13: 2})
    any_bot.store(titles.plant("Mamba", dict.fromkeys(range(9, 14), 20)).papers)
    store_editions(any_bot, make_week(week(8), [], ["Moltbook"]), make_week(week(13), [], []))
    with any_bot.context() as context, context.db.write() as tx:
        remember(tx, "trends.long_view", {"papers": 1})

    site = build(any_bot)

    term = text_of(site / "buzzwords/terms/moltbook.html")
    assert "Cooled as of the week of 1 December 2025" in term
    assert "The latest week had 2" in term
    assert "Mamba" in text_of(site / "buzzwords/long-run.html")
