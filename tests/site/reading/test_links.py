"""Who gets a private link, what it opens, and where it never goes."""

import zipfile
from urllib.parse import urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.posting.private_links import PrivateLinks, links_for
from brundage.store.reading import ensure_link_key, link_key
from tests.support.bot import Bot
from tests.support.editions import daily_edition, weekly_edition
from tests.support.papers import make_paper
from tests.support.reader import chosen_ids, mailbox_of, private_pages, reading_path

PAPERS = [make_paper(f"2603.0001{n}", title=f"Zebra {n}", abstract=f"w{n} x{n}.") for n in range(4)]
DAY, URL = PAPERS[0].day, "https://papers.example.org/bot"
FEDI = {"kind": "mastodon", "url": "https://example.social", "access_token": "token"}
MAIL = {"kind": "email", "url": "smtp://localhost", "sender": "a@b.c", "recipients": ["a@b.c"]}


def thumb_path(bot, feed="main", paper=PAPERS[0]):
    with bot.context() as context, context.db.write() as tx:
        links = PrivateLinks(feed, "http://localhost", ensure_link_key(tx, feed))
    return urlsplit(links.thumbs(paper)[1][1]).path


def everything_stored(bot):
    """Each table of a backup."""
    bot.run("backup", bot.folder / "backup.zip")
    with zipfile.ZipFile(bot.folder / "backup.zip") as backup:
        return b"".join(backup.read(name) for name in backup.namelist())


@pytest.fixture
def pages(bot):
    bot.configure(feeds={"main": {}, "other": {}})
    bot.store(PAPERS)
    with private_pages(bot) as client:
        yield client


@pytest.mark.parametrize(
    ("feed", "channel", "has_links"),
    [
        ({"channels": ["mail"]}, "mail", True),
        ({"channels": ["mail"], "thumbs": False}, "mail", False),
        ({"channels": ["mail"], "on_site": True}, "mail", False),
        ({"channels": ["mail", "fedi"]}, "mail", False),
        ({"channels": ["mail", "fedi"], "thumbs": True}, "mail", True),
        ({"channels": ["mail", "fedi"], "thumbs": True}, "fedi", False),
        ({"channels": ["console"], "thumbs": True}, "console", False),
    ],
)
def test_only_a_private_message_gets_links(bot, feed, channel, has_links):
    bot.configure(feeds={"main": feed}, channels={"mail": MAIL, "fedi": FEDI}, service={"url": URL})
    with bot.context() as context:
        assert bool(links_for(context, daily_edition(), channel)) == has_links
        assert not links_for(context, weekly_edition(), channel)


def test_a_mail_has_links_that_no_log_table_or_backup_holds(any_bot):
    any_bot.store(PAPERS)
    with mailbox_of(any_bot) as mailbox:
        feed = {"channels": ["mail", "console"], "papers_a_day": 2}
        any_bot.configure(feeds={"main": feed}, service={"url": URL}, log={"level": "debug"})
        run = any_bot.run("daily", "--no-poll", "--date", DAY)
    links = [*mailbox.links("more"), *mailbox.links("less"), *mailbox.links("read")]
    assert len(links) == 5
    assert any_bot.run("read").out.strip() == links[-1]
    shown = (run.out + run.err).encode() + everything_stored(any_bot)
    for link in links:
        assert link.startswith(URL)
        assert link in mailbox.latest("plain")
        assert link[-32:].encode() not in shown
    assert b"link_keys" not in shown


def test_without_an_address_the_mail_has_commands_that_work(bot):
    bot.store(PAPERS)
    with mailbox_of(bot) as mailbox:
        bot.configure(feeds={"main": {"channels": ["mail"]}})
        best = chosen_ids(bot, DAY)[0]
    for part in ("plain", "html"):
        assert f"brundage thumb main less {best}" in mailbox.latest(part)
        assert "brundage read main" in mailbox.latest(part)
    assert "Less like" in bot.run("thumb", "main", "less", best).out
    assert best not in chosen_ids(bot, DAY, "--dry-run")


def test_fetching_changes_nothing_and_the_form_can_be_undone(bot, pages):
    link, reading = thumb_path(bot), reading_path(bot)
    for query in ("", "?thumb=less", "?noted"):
        assert "Nothing changes until" in pages.get(link + query).text
    assert pages.head(link).status_code == 200
    pages.get(f"{reading}?thumb=less&paper={PAPERS[0].id}&mute=zebra&kind=phrase")
    assert "ebra" not in pages.get(f"{reading}?view=muted").text

    assert pages.post(link, data={"thumb": "less", "paper": PAPERS[1].id}).status_code == 303
    assert "Noted" in pages.get(link).text
    muted = pages.get(f"{reading}?view=muted").text
    assert "Zebra 0" in muted
    assert "Zebra 1" not in muted
    pages.post(link, data={"thumb": "undo"})
    assert "Zebra" not in pages.get(f"{reading}?view=muted").text


def test_a_link_gives_and_undoes_only_its_own_thumb(bot, pages):
    link = thumb_path(bot)
    assert pages.post(link, data={"thumb": "more"}).status_code == 400
    bot.run("thumb", "main", "more", PAPERS[0].id)
    pages.post(link, data={"thumb": "undo"})
    assert "You asked for more like this before" in pages.get(link).text


def test_a_thumb_does_not_lead_to_the_reading_page(bot, pages):
    assert reading_path(bot)[-32:] not in pages.get(thumb_path(bot)).text


def test_a_wrong_link_shows_and_changes_nothing(bot, pages):
    thumb, reading = thumb_path(bot), reading_path(bot)
    reading_path(bot, "other")
    wrong = [
        thumb.replace(PAPERS[0].id, PAPERS[1].id),
        thumb.replace("/main/", "/other/"),
        thumb.replace("/less/", "/more/"),
        reading.replace("/main/", "/other/"),
        reading.replace("/main/", "/none/"),
        reading[:-32] + thumb[-32:],
        thumb[:-32] + reading[-32:],
        reading[:-1],
        reading[:-32],
        reading + "0",
        PrivateLinks("main", "").reading()[1],
    ]
    answers = set()
    for link in wrong:
        for reply in (
            pages.get(link),
            pages.post(link, data={"thumb": "less", "paper": PAPERS[0].id}),
        ):
            answers.add((reply.status_code, reply.text))
    assert [status for status, _ in answers] == [404]
    assert "thumbs" not in bot.run("picks", "list").out


@pytest.mark.hypothesis
def test_any_changed_character_spoils_a_link(bot, pages):
    link = thumb_path(bot)

    @given(st.integers(len("/-/"), len(link) - 1), st.characters(max_codepoint=255))
    def check(index, character):
        changed = link[:index] + character + link[index + 1 :]
        reply = pages.get(environ_overrides={"PATH_INFO": changed})
        assert reply.status_code == (200 if changed == link else 404)
        bot.clock.advance(seconds=60)

    check()


def test_revoking_ends_one_feeds_links_and_keeps_its_thumbs(bot, pages):
    thumb, reading, other = thumb_path(bot), reading_path(bot), reading_path(bot, "other")
    pages.post(thumb, data={"thumb": "less"})
    new = reading_path(bot, "main", "--revoke")
    statuses = [pages.get(link).status_code for link in (thumb, reading, other)]
    assert statuses == [404, 404, 200]
    assert "Zebra 0" in pages.get(f"{new}?view=muted").text


def test_a_restore_keeps_thumbs_and_mutes_and_revives_no_link(bot, pages, tmp_path):
    reading = reading_path(bot)
    pages.post(reading, data={"thumb": "less", "paper": PAPERS[0].id})
    pages.post(reading, data={"kind": "phrase", "mute": "w1"})
    everything_stored(bot)
    restored = Bot(tmp_path / "restored")
    restored.configure(service={"url": "https://papers.example.org"})
    assert "no longer work" in restored.run("restore", bot.folder / "backup.zip").err
    with private_pages(restored) as client:
        assert client.get(reading).status_code == 404
    with restored.context() as context, context.db.read() as tx:
        assert link_key(tx, "main") is None
    assert sorted(chosen_ids(restored, DAY)) == [PAPERS[2].id, PAPERS[3].id]


def test_no_answer_may_be_cached_framed_or_named_as_a_referrer(bot, pages):
    link = reading_path(bot)
    replies = [pages.get(link), pages.get(f"{link}?view=bibtex"), pages.get(link[:-1])]
    replies += [
        pages.put(link),
        pages.post(link),
        pages.post(thumb_path(bot), data={"thumb": "less"}),
    ]
    assert [reply.status_code for reply in replies] == [200, 200, 404, 405, 400, 303]
    for reply in replies:
        assert reply.headers["Cache-Control"] == "no-store"
        assert reply.headers["Referrer-Policy"] == "no-referrer"
        assert "frame-ancestors 'none'" in reply.headers["Content-Security-Policy"]


def test_requests_are_bounded_and_strangers_cannot_lock_a_reader_out(bot, pages):
    link = thumb_path(bot)
    assert [pages.get("/-/x").status_code for _ in range(301)][-2:] == [404, 429]
    assert pages.get(link).status_code == 200
    assert [pages.post(link).status_code for _ in range(121)][-2:] == [400, 429]
    bot.clock.advance(seconds=60)
    assert pages.post(link, data={"thumb": "less"}).status_code == 303


def test_a_bug_is_logged_without_the_link(bot, pages, monkeypatch, caplog):
    link = reading_path(bot)
    monkeypatch.setattr("brundage.site.reading.pages.released_days", None)
    monkeypatch.setattr("brundage.site.reading.app.log.handlers", [caplog.handler])
    assert pages.get(link).status_code == 500
    assert "TypeError" in caplog.text
    assert link[-32:] not in caplog.text
