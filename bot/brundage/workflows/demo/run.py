"""A day and a week on invented papers, through the real jobs, in a throwaway database."""

from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from brundage.clock import Clock
from brundage.config.database import DatabaseSettings, sqlite_url
from brundage.config.settings import Settings
from brundage.config.site import SiteSettings
from brundage.context import open_context
from brundage.domain import Paper
from brundage.papers.arxiv.schedule import latest_listing_day
from brundage.papers.files import read_papers
from brundage.site.build import write_site
from brundage.store.papers import save_papers
from brundage.workflows.daily import run_daily
from brundage.workflows.demo.history import invented_history
from brundage.workflows.weekly import run_weekly

_SAMPLE = Path(__file__).with_name("papers.jsonl")


def run_demo(clock: Clock, site_folder: Path) -> None:
    """The user's config plays no part, so nothing can reach their database or their accounts."""
    day = latest_listing_day(clock.now())
    with TemporaryDirectory(prefix="brundage-demo-") as folder:
        settings = Settings(
            database=DatabaseSettings(url=sqlite_url(Path(folder, "demo.db"))),
            site=SiteSettings(tagline="A demo: every paper here is invented"),
        )
        with open_context(settings, clock) as context:
            with context.db.write() as tx:
                save_papers(tx, [*invented_history(day), *_sample(day)])
            for failure in run_daily(context, polling=False, day=day).failures:
                raise failure
            run_weekly(context, day - timedelta(weeks=1))
            write_site(context, site_folder)


def _sample(day: date) -> list[Paper]:
    return [replace(paper, day=day) for paper in read_papers(_SAMPLE) if isinstance(paper, Paper)]
