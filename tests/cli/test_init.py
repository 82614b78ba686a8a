import os
import pty
import sys
import tomllib
from dataclasses import replace
from datetime import date

import pytest

from tests.support.fake_arxiv import FakeArxiv
from tests.support.fake_zotero import KEY, FakeZotero
from tests.support.loopback import Reply
from tests.support.mail import Mailboxes
from tests.support.papers import generate_papers, weekdays
from tests.support.picks import bibtex
from tests.support.postgres import free_port

PAPERS = [
    replace(paper, categories=("cs.CR", "cs.LG")) if paper.categories != ("cs.AI",) else paper
    for paper in generate_papers(weekdays(date(2026, 2, 23), 7), 40)
]
LIKED = [paper for paper in PAPERS[:200] if paper.comments][:12]


@pytest.fixture
def arxiv(bot, monkeypatch):
    """An empty folder, with a library beside it."""
    bot.config_file.unlink()
    (bot.folder.parent / "my library.bib").write_text(bibtex(LIKED))
    monkeypatch.chdir(bot.folder.parent)
    with FakeArxiv(bot.clock, PAPERS) as fake:
        monkeypatch.setenv("BRUNDAGE_ARXIV__OAI_URL", f"{fake.url}/oai")
        monkeypatch.setenv("BRUNDAGE_ARXIV__SEARCH_URL", f"{fake.url}/api/query")
        monkeypatch.setenv("BRUNDAGE_TRAINING__USE_ENCODER", "false")
        yield fake


@pytest.fixture
def mail():
    with Mailboxes() as server:
        yield server


def written(bot):
    return tomllib.loads(bot.config_file.read_text())


def by_mail(url):
    return "--channel", "email", "--set", f"url={url}", "--set", "recipients=me@example.org"


def test_one_command_leads_from_a_library_to_a_first_mail(bot, arxiv, mail):
    flags = by_mail(mail.settings()["url"])
    said = bot.run("init", "--library", "my library.bib", "--papers-a-day", 3, *flags).out
    assert "Found 12 papers on arXiv" in said
    assert "serve" in said
    assert mail.counts == {"me": 1}
    assert mail.texts["me"][0].count("http://127.0.0.1:8080/-/main/more/") == 3
    assert written(bot)["arxiv"] == {"categories": ["cs.CR"]}
    assert written(bot)["feeds"] == {
        "main": {"model": "me", "papers_a_day": 3, "channels": ["email"]}
    }
    assert len(bot.config_file.read_text().splitlines()) < 20
    assert bot.config_file.stat().st_mode & 0o077 == 0
    bot.run("daily")
    assert mail.counts == {"me": 1}


def test_on_a_terminal_a_wrong_answer_is_asked_for_again(bot, arxiv, mail, monkeypatch):
    answers = [
        *("mine", "3"),
        *("many", "500", "2"),
        *("email", "me@example.org", f"smtp://127.0.0.1:{free_port()}", "", ""),
        *("", "", mail.settings()["url"], "", ""),
        "",
    ]
    keyboard, terminal = pty.openpty()
    os.write(keyboard, "".join(f"{answer}\n" for answer in answers).encode())
    with os.fdopen(terminal) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        said = bot.run("init").out
    os.close(keyboard)
    assert "The channel does not work" in said
    assert "Nothing was sent" in said
    assert not mail.counts
    assert written(bot)["feeds"]["main"] == {"papers_a_day": 2, "channels": ["email"]}


def test_a_key_from_the_environment_is_not_written_down(bot, arxiv, monkeypatch):
    with FakeZotero() as zotero:
        reading = zotero.add_collection("Reading")
        for paper in LIKED:
            zotero.add_paper(paper, collections=[reading])
        monkeypatch.setenv("BRUNDAGE_CURATORS__LAB__ZOTERO_KEY", KEY)
        monkeypatch.setenv("BRUNDAGE_CURATORS__LAB__ZOTERO_URL", zotero.url)
        bot.run("init", "--for", "lab", "--zotero-collection", "Reading")
    assert written(bot)["curators"] == {"lab": {"zotero_collection": "Reading"}}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--library", "missing.bib"), "neither a file"),
        (("--library", LIKED[0].id), "give some more"),
        (("--library", "Zotero"), "Give --zotero-key"),
        (("--for", "public", "--library", "zotero"), "takes no library"),
        (("--categories", "cs.XX"), "not an arXiv category"),
        (("--channel", "email"), "Give --set recipients"),
        (("--set", "url=smtp://127.0.0.1"), "does not go with"),
        (by_mail(f"smtp://127.0.0.1:{free_port()}"), "does not work"),
    ],
)
def test_without_a_terminal_a_wrong_answer_is_named_and_no_config_written(bot, arxiv, flags, cause):
    result = bot.run("init", *flags, expect=None)
    assert result.status
    assert cause in result.err
    assert not bot.config_file.exists()


def test_while_arxiv_is_down_the_answers_are_kept_for_the_next_run(bot, arxiv, mail):
    arxiv.search_down = arxiv.oai_down = Reply("", 400)
    flags = by_mail(mail.settings()["url"])
    assert "tries again" in bot.run("init", "--library", "my library.bib", *flags, expect=1).err
    arxiv.search_down = arxiv.oai_down = None
    bot.run("daily")
    assert mail.counts == {"me": 1}
