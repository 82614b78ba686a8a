"""The site in real Chromium: served under a sub-path, and read from the disk."""

import mimetypes
import shutil

import feedparser
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import example_site
from tests.support.bot import Bot
from tests.support.example_site import CUDA, NEAR_MISS, SOUGHT, TUNING, YI_MA
from tests.support.loopback import LoopbackServer, Reply
from tests.support.needs import missing_program
from tests.support.site import HOSTILE, build, running_chromium

pytestmark = pytest.mark.slow

PHONE, DESKTOP = {"width": 320, "height": 640}, {"width": 1280, "height": 800}
SUB_PATH = "/some/where/"
# Links in running text take the height of their line.
SMALL_TARGETS = """[...document.querySelectorAll("a, button, summary, input")]
  .filter((node) => node.checkVisibility() && getComputedStyle(node).display !== "inline"
    || node.matches("nav a, h2 a, h3 a, li > a, .links a"))
  .filter((node) => node.checkVisibility() && Math.min(node.offsetWidth, node.offsetHeight) < 44)
  .map((node) => node.outerHTML)"""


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
    example_site.fill(bot)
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
    assert page.evaluate(SMALL_TARGETS) == []
    found = Axe().run(page)
    assert found.violations_count == 0, found.generate_report()


def search(page, query):
    page.get_by_role("searchbox").fill(query)
    expect(page.get_by_role("status")).to_contain_text("found")
    return page.locator("#results a").all_inner_texts()


def in_first_screen(locator):
    expect(locator).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("viewport", "theme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_a_walk_through_every_kind_of_page(visit, home, viewport, theme):
    page = visit(home, viewport=viewport, color_scheme=theme)
    page.get_by_text("Abstract").first.click()
    audit(page, "Friday 27 February 2026")
    follow(page, "Follow")
    audit(page, "Follow")
    follow(page, "Archive")
    audit(page, "Archive")
    follow(page, "Jan 2026")
    audit(page, "January 2026")
    follow(page, "Search")
    assert search(page, "zebra") == [SOUGHT]
    audit(page, "Search")
    follow(page, SOUGHT)
    expect(page.locator(":target")).to_contain_text("Withdrawn")
    audit(page, "Monday 5 January 2026")
    follow(page, "Buzzwords")
    audit(page, "The week of 16 February 2026")
    follow(page, "Moltbook")
    audit(page, "Moltbook")
    follow(page, "Terms")
    audit(page, "Every term")
    follow(page, "Weeks")
    audit(page, "Week by week")
    follow(page, "Week of 23 February 2026")
    expect(page.get_by_role("main")).to_contain_text("A quiet week")
    follow(page, "What grew")
    page.get_by_text("The figures").first.click()
    audit(page, "What grew")
    follow(page, "Track record")
    audit(page, "Track record")


def test_the_first_screen_of_a_phone_says_whose_taste_or_which_topic(visit, home):
    page = visit(home, viewport=PHONE)

    curator = page.get_by_role("link", name="the Hugging Face Daily Papers community")
    in_first_screen(page.locator(".standfirst"))
    expect(curator).to_have_attribute("href", "https://huggingface.co/papers")
    expect(page.get_by_role("main")).not_to_contain_text("the curator")
    follow(page, "Robots")
    in_first_screen(page.get_by_text("walking, grasping"))


def test_follow_is_at_the_top_and_gives_the_address_and_the_accounts(visit, home):
    page = visit(home, viewport=PHONE, permissions=["clipboard-read", "clipboard-write"])
    in_first_screen(page.get_by_role("link", name="Follow", exact=True))

    follow(page, "Follow")

    main, address = page.get_by_role("main"), f"{home}feeds/main/atom.xml"
    account = main.get_by_role("link", name="Bluesky")
    expect(account).to_have_attribute("href", example_site.LINKS["Bluesky"])
    expect(main).to_contain_text("A feed reader, such as")
    expect(main).to_contain_text(address)
    page.get_by_role("button", name="Copy").first.click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == address
    atom = feedparser.parse(page.request.get(address).body())
    assert "Daily Papers" in atom.feed.subtitle
    caught_up = {entry.published[:10] for entry in atom.entries if "02-26.html" in str(entry.links)}
    assert caught_up == {"2026-02-25", "2026-02-26"}


def test_a_paper_shows_its_sentence_its_links_and_all_its_authors(visit, home):
    page = visit(home)
    paper = page.get_by_role("listitem").filter(has_text=CUDA)

    expect(paper).to_contain_text("Kernels get faster. Machine-written")
    expect(paper.get_by_role("link", name="Project")).to_be_visible()
    expect(page.get_by_role("region", name="Also worth reading")).to_contain_text("Missed at first")
    expect(paper.get_by_text("Ali Behrouz")).to_be_hidden()
    paper.get_by_text("and 7 others").click()
    expect(paper.get_by_text("Ali Behrouz")).to_be_visible()


def test_the_track_record_leads_with_one_fair_figure_and_shows_the_hits(visit, home):
    page = visit(home, "feeds/main/record.html", viewport=PHONE)

    figure = page.locator(".figures strong").first
    in_first_screen(figure)
    expect(figure).to_have_text("50%")
    expect(page.get_by_role("link", name="Hugging Face Daily Papers")).to_be_visible()
    expect(page.get_by_label("Chosen by Daily Papers").first).to_be_visible()
    follow(page, "Jan 2026")
    expect(page.locator("#day-2026-01-05 li").filter(has_text="✓")).to_contain_text(SOUGHT)
    follow(page, SOUGHT)
    expect(page.locator(":target")).to_contain_text("Chosen by Daily Papers")


def test_a_term_has_a_page_that_follows_it_to_date(visit, home):
    page = visit(home, "buzzwords/2026-02-02.html")
    expect(page.get_by_role("figure").first).to_contain_text(
        "11 Aug 2025 2 Feb 2026 The week counted"
    )
    example = page.locator(".examples a").first
    expect(example).to_have_css("text-decoration-line", "underline")
    follow(page, "Moltbook")
    address = page.url
    follow(page, "Search")
    assert search(page, "moltbook") == ["Moltbook", "Moltbook 2"]

    follow(page, "Moltbook")

    main = page.get_by_role("main")
    assert page.url == address
    expect(main).to_contain_text("Cooled as of the week of 23 February 2026")
    expect(main).to_contain_text("First listed in the week of 2 February 2026")
    expect(main).to_contain_text(example_site.MEANING)
    expect(main).to_contain_text("Its peak was 21 titles in the week of 2 February 2026")
    expect(page.get_by_role("figure")).to_contain_text("23 Feb 2026 Listed as new or climbing")
    expect(main.get_by_role("link", name=CUDA)).to_be_visible()


def test_what_grew_gives_each_change_and_its_table_fits_a_phone(visit, home):
    page = visit(home, "buzzwords/long-run.html", viewport=PHONE)
    robotics = page.locator(".charts > div").filter(has_text="Robotics cs.RO")

    expect(robotics).to_contain_text("From 0% to 30% Jan 2026 to Feb 2026")
    expect(page.get_by_role("main")).to_contain_text("leaves out “Multi-Agent”")
    expect(page.get_by_role("main")).to_contain_text("A cross-listed paper counts in each")
    robotics.get_by_text("The figures").click()
    table = robotics.get_by_role("table").bounding_box()
    assert table["x"] + table["width"] <= PHONE["width"]


def test_search_finds_what_a_reader_types_even_from_the_disk(visit, site):
    page = visit(f"{site.as_uri()}/", "search.html")
    wanted = {
        SOUGHT: ["SCHRODINGER", "herd zeb", "ungulate", "https://arxiv.org/abs/2601.00002v3"],
        NEAR_MISS: ["quaggas", "arxiv.org/pdf/2601.00006"],
        YI_MA: ["Yi Ma", "Ma, Yi", "Y. Ma", "Lukasz Sorensen", "Lukasz Sor"],
        CUDA: ["CUDA agents", "Behrouz et al.", "Behrouz et al. (2026)", "Behrouz’s 2026"],
        TUNING: ["finetuning", "fine tuning", "pre-training", "policy"],
    }

    for title, queries in wanted.items():
        for query in queries:
            assert search(page, query) == [title], query
    assert search(page, "cs.MA") == search(page, "cs.ma") == search(page, "Ali Ma") == []
    assert search(page, "cs.LG")
    assert sorted(search(page, "Ma")) == sorted([YI_MA, TUNING])
    assert search(page, "bridge") == [SOUGHT, YI_MA]  # A whole word before a beginning.
    assert search(page, "zebra quagga") == search(page, "(.*") == []
    follow(page, "Brundage")
    expect(page.get_by_role("heading", level=1)).to_have_text("Friday 27 February 2026")


def test_a_result_shows_who_matched_and_stands_once_for_all_feeds(visit, home):
    page = visit(home, "search.html")

    assert search(page, "behrouz") == [CUDA]
    expect(page.locator("#results mark")).to_have_text("Ali Behrouz")
    expect(page.locator("#results")).to_contain_text("Daily picks, Robots")
    page.get_by_text("and 6 others").click()
    expect(page.get_by_text("Author 11")).to_be_visible()
    search(page, "quagga")
    expect(page.locator("#results")).to_contain_text("Near miss")
    follow(page, NEAR_MISS)
    expect(page.locator(":target")).to_contain_text(NEAR_MISS)


def test_back_returns_to_the_same_row_of_the_results(visit, home):
    page = visit(home, "search.html", viewport=PHONE)
    assert len(search(page, "cs")) == 50
    page.get_by_role("button", name="Show more").click()
    link = page.locator("#results a").nth(70)
    title = link.inner_text()

    link.click()
    expect(page.locator(":target")).to_contain_text(title)
    page.go_back()

    expect(link).to_have_text(title)
    expect(link).to_be_in_viewport()


def test_other_days_are_at_the_top_and_a_month_has_an_index(visit, home):
    page = visit(home, "feeds/main/2026-01-20.html", viewport=PHONE)

    for name in ("Earlier Mon 19 January", "Later Wed 21 January"):
        in_first_screen(page.get_by_role("link", name=name).first)
    page.goto(f"{home}feeds/main/2026-01.html")
    follow(page, "Tue 6")
    in_first_screen(page.get_by_role("heading", name="Tuesday 6 January 2026"))


def test_switching_feed_keeps_the_date_or_the_page(visit, home):
    page = visit(home)
    # The other feed has no edition on the 22nd.
    same = {name: name for name in ("2026-01-20", "2026-01", "record")}

    for start, end in (same | {"2026-01-22": "2026-01-20"}).items():
        page.goto(f"{home}feeds/main/{start}.html")
        follow(page, "Robots")
        assert page.url == f"{home}feeds/robots/{end}.html"


def test_hostile_titles_show_as_text(visit, home):
    page = visit(home)

    for path in ("index", "feeds/main/archive", "feeds/main/follow", "buzzwords/index", "search"):
        page.goto(f"{home}{path}.html?q=<img onerror")
        expect(page.get_by_role("main").get_by_role("link", name=HOSTILE).first).to_be_visible()
        assert page.locator("img").count() == 0
        assert page.evaluate("window.hacked") is None


def test_it_reads_by_keyboard_without_javascript(visit, home):
    page = visit(home, java_script_enabled=False)
    abstract = page.locator(".abstract p").first
    expect(abstract).to_be_hidden()

    for key in ("Tab", "Enter"):  # The link that skips to the content.
        page.keyboard.press(key)
    for _ in page.locator(".opening a, .picks > li:first-child :is(a, summary)").all():
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")

    expect(abstract).to_be_visible()
    follow(page, "Search")
    expect(page.get_by_role("searchbox")).to_be_hidden()
    follow(page, "archive")
    expect(page.get_by_role("heading", level=1)).to_have_text("Archive")
