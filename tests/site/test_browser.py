"""The site in real Chromium: served under a sub-path, and read from the disk."""

import mimetypes
import shutil
from dataclasses import replace
from datetime import date

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from brundage.domain import Pick, Verdict
from brundage.store.picks import save_picks
from brundage.trends.long_view_cache import refresh_long_view
from tests.support.bot import Bot
from tests.support.loopback import LoopbackServer, Reply
from tests.support.needs import missing_program
from tests.support.papers import generate_papers, weekdays
from tests.support.site import HOSTILE, build, running_chromium
from tests.support.stored_editions import make_day, make_week, store_editions

PHONE, DESKTOP = {"width": 320, "height": 640}, {"width": 1280, "height": 800}
SUB_PATH = "/some/where/"
DAYS = weekdays(date(2026, 1, 5), 40)
SOUGHT = "Schrödinger Bridges for Zebra Herding"


class StaticHost(LoopbackServer):
    def __init__(self, folder):
        self.folder = folder

    def answer(self, request):
        file = self.folder / request.path.removeprefix(SUB_PATH)
        if not request.path.startswith(SUB_PATH) or not file.is_file():
            return Reply(status=404)
        return Reply(file.read_bytes(), headers={"Content-Type": mimetypes.guess_type(file)[0]})


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        missing_program("Chromium is not installed (on Debian: apt-get install chromium)")
    with running_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    bot = Bot(tmp_path_factory.mktemp("bot"))
    bot.configure(feeds={"main": {"on_site": True}, "other": {"on_site": True, "title": HOSTILE}})
    papers = list(generate_papers(DAYS, 10))
    papers[0] = replace(papers[0], title=SOUGHT, abstract="With ungulates.", withdrawn=True)
    papers[-10] = replace(papers[-10], title=HOSTILE, abstract=HOSTILE, authors=(HOSTILE,))
    papers[-9] = replace(papers[-9], title="Unbroken" * 20)
    verdicts = [Verdict.PASSED, Verdict.FILLED_IN, Verdict.BELOW_THRESHOLD]
    days = [make_day(papers[start : start + 3], verdicts) for start in range(0, len(papers), 10)]
    weeks = [make_week(day, papers[-10:-8], ("world model", HOSTILE)) for day in DAYS[-10::5]]
    bot.store(papers)
    store_editions(bot, *days, *weeks)
    with bot.context() as context, context.db.write() as tx:
        save_picks(tx, "daily-papers", [Pick(paper.id, paper.day) for paper in papers[::3]])
    with bot.context() as context:
        refresh_long_view(context)
    return build(bot)


@pytest.fixture(scope="module")
def home(site):
    with StaticHost(site) as host:
        yield f"{host.url}{SUB_PATH}"


@pytest.fixture
def visit(browser):
    """Open a page. The test fails if it logs an error, or loads from anywhere but the site."""
    faults, pages = [], []

    def open_page(root, path="index.html", **options):
        page = browser.new_page(**options)
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith(root) or faults.append(sent.url))
        pages.append(page)
        page.goto(root + path)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    page.wait_for_load_state()


def audit(page, heading):
    expect(page.get_by_role("heading", level=1)).to_have_text(heading)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
    assert page.evaluate("window.hacked") is None
    found = Axe().run(page)
    assert found.violations_count == 0, found.generate_report()


def search(page, query):
    page.get_by_role("searchbox").fill(query)
    expect(page.get_by_role("status")).to_contain_text("found")
    return page.locator("#results a").all_inner_texts()


@pytest.mark.slow
@pytest.mark.parametrize("theme", ["light", "dark"])
@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_walk_through_every_kind_of_page(visit, home, viewport, theme):
    page = visit(home, viewport=viewport, color_scheme=theme)
    page.get_by_text("Abstract").first.click()
    audit(page, "Friday 27 February 2026")
    follow(page, "Archive")
    audit(page, "Archive")
    follow(page, "January 2026")
    audit(page, "January 2026")
    follow(page, "Search")
    assert search(page, "zebra") == [SOUGHT]
    audit(page, "Search past picks")
    follow(page, SOUGHT)
    expect(page.locator(":target")).to_contain_text("Withdrawn")
    audit(page, "Monday 5 January 2026")
    follow(page, "Buzzwords")
    audit(page, "The week of 23 February 2026")
    follow(page, "All weeks")
    audit(page, "Week by week")
    follow(page, "The long run")
    expect(page.get_by_role("img").first).to_be_visible()
    page.get_by_text("The figures as a table").first.click()
    audit(page, "The long run")
    follow(page, "Track record")
    expect(page.get_by_role("table")).to_be_visible()
    audit(page, "Track record")


def test_search_works_from_the_disk(visit, site):
    page = visit(f"{site.as_uri()}/", "search.html")

    for query in ("SCHRODINGER", "herd zeb", "ungulates", "https://arxiv.org/abs/2601.00002v3"):
        assert search(page, query) == [SOUGHT]
    assert search(page, "zebra quagga") == search(page, "(.*") == []
    follow(page, "Brundage")
    expect(page.get_by_role("heading", level=1)).to_have_text("Friday 27 February 2026")


@pytest.mark.slow
def test_search_pages_its_results_and_survives_going_back(visit, home):
    page = visit(home, "search.html")
    assert len(search(page, "cs")) == 50
    page.get_by_role("button", name="Show more").click()
    expect(page.locator("#results a")).to_have_count(80)

    search(page, "zebra")
    follow(page, SOUGHT)
    page.go_back()

    expect(page.locator("#results a")).to_have_text([SOUGHT])


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    ["index.html", "feeds/main/archive.html", "buzzwords/index.html", "search.html?q=<img onerror"],
)
def test_hostile_titles_show_as_text(visit, home, path):
    page = visit(home, path)

    expect(page.get_by_role("main").get_by_role("link", name=HOSTILE).first).to_be_visible()
    assert page.locator("img").count() == 0
    assert page.evaluate("window.hacked") is None


def test_it_reads_by_keyboard_without_javascript(visit, home):
    page = visit(home, java_script_enabled=False)
    abstract = page.locator("details p").first
    expect(abstract).to_be_hidden()

    for key in ("Tab", "Enter"):  # The link that skips to the content.
        page.keyboard.press(key)
    for _ in page.locator(".picks > li").first.locator("a, summary").all():
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")

    expect(abstract).to_be_visible()
    follow(page, "Search")
    expect(page.get_by_role("searchbox")).to_be_hidden()
    follow(page, "archive")
    expect(page.get_by_role("heading", level=1)).to_have_text("Archive")
