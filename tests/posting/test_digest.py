from dataclasses import replace

from lxml import html

from brundage.config.settings import Settings
from brundage.domain import Entry, Verdict
from brundage.posting.compose import compose
from brundage.posting.digest import Digest
from brundage.posting.private_links import PrivateLinks
from tests.support.composing import format_of
from tests.support.editions import daily_edition, papers_of

MAIL = {"kind": "email", "url": "smtp://127.0.0.1", "sender": "a@b.org", "recipients": "c@d.org"}
BEST, NEAR, BANNED, FAR = papers_of(number=4)
ENTRIES = (
    Entry(BEST, 0.9, Verdict.PASSED, summary="We map <b>tides</b>."),
    Entry(BANNED, 0.8, Verdict.NEVER),
    Entry(NEAR, 0.6, Verdict.NO_ROOM),
    Entry(FAR, 0.01, Verdict.BELOW_THRESHOLD),
)


def digest_of(private_links=None, **templates):
    settings = Settings.model_validate({"channels": {"mail": MAIL | {"templates": templates}}})
    edition = replace(daily_edition(), entries=ENTRIES, model="topic")
    [message] = compose(edition, settings, "mail", format_of(settings, "mail"))
    return Digest(message, settings.channels["mail"].templates, None, private_links)


def test_each_paper_has_its_sentence_and_links_and_near_misses_follow():
    digest = digest_of()
    page = html.fromstring(digest.html())
    for text in (digest.text(), page.text_content()):
        assert text.rindex("We map <b>tides</b>.") < text.index("More") < text.index(NEAR.title)
    assert set(page.xpath("//a/@href")) == {BEST.url, BEST.pdf_url, NEAR.url}


def test_the_operators_wording_is_kept_in_the_subject_and_the_html():
    digest = digest_of(opening="News of {date}.\nEnjoy!", paper="Read {title} at {link}")
    assert digest.subject() == "News of Tuesday 3 March 2026"
    assert f"Read {BEST.title} at {BEST.url}" in html.fromstring(digest.html()).text_content()
    assert digest_of(subject="{chosen} from {feed}").subject() == "1 from arXiv picks"


def test_private_links_are_in_both_parts_and_never_in_what_is_stored():
    links = PrivateLinks("main", "https://bot.example", b"key")
    digest = digest_of(links)
    for _, link in (*links.thumbs(BEST), links.reading()):
        assert link in digest.text()
        assert f'href="{link}"' in digest.html()
    assert "bot.example" not in digest.message.text
