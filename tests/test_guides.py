"""Each guide works when its snippets are pasted in order, with fakes at its addresses."""

import re
import shlex
from dataclasses import replace
from datetime import date

import pytest

from tests.support.fake_arxiv import FakeArxiv
from tests.support.fake_chats import FakeSlack
from tests.support.fake_mastodon import FakeMastodon
from tests.support.mail import Mailboxes
from tests.support.needs import ROOT
from tests.support.papers import generate_papers, weekdays
from tests.support.picks import bibtex
from tests.support.service import Inbox

ON_ROBOTS = {"title": "Robot Manipulation and Locomotion", "categories": ("cs.RO",)}
PAPERS = [
    replace(paper, **ON_ROBOTS) if number % 40 == 0 else paper
    for number, paper in enumerate(generate_papers(weekdays(date(2026, 2, 23), 8), 40))
]


@pytest.fixture
def follow(bot, monkeypatch):
    bot.config_file.unlink()
    (bot.folder / "library.bib").write_text(bibtex([p for p in PAPERS[:200] if p.comments][:20]))
    monkeypatch.chdir(bot.folder)

    def follow(guide, stand_ins):
        text = (ROOT / "docs" / "guides" / guide).read_text(encoding="utf-8")
        for example, stand_in in stand_ins.items():
            assert example in text
            text = text.replace(example, stand_in)
        for language, snippet in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
            if language == "toml":
                with bot.config_file.open("a") as config:
                    config.write(f"\n{snippet}")
            for line in re.findall(r"^brundage (.*)", snippet, re.MULTILINE):
                bot.run(*shlex.split(line))

    with FakeArxiv(bot.clock, PAPERS) as arxiv:
        monkeypatch.setenv("BRUNDAGE_ARXIV__OAI_URL", f"{arxiv.url}/oai")
        monkeypatch.setenv("BRUNDAGE_ARXIV__SEARCH_URL", f"{arxiv.url}/api/query")
        monkeypatch.setenv("BRUNDAGE_CURATORS__DAILY_PAPERS__DAILY_PAPERS", "false")
        yield follow


def test_the_public_bot(bot, follow):
    with FakeMastodon(bot.clock) as fake:
        follow("public-bot.md", {"https://example.social": fake.url, "your token": fake.TOKEN})
    assert len(fake.posts) >= 4
    pages = (bot.folder / "public").rglob("*.html")
    assert any(f"{fake.url}/@papers" in page.read_text(encoding="utf-8") for page in pages)


def test_your_own_feed(bot, follow):
    with Mailboxes() as mail:
        answers = f"--channel email --set url={mail.settings()['url']} --set recipients=me@x.org"
        stand_ins = {
            "--library library.bib": f"--library library.bib {answers}",
            "brundage serve\n": "brundage serve --once\n",
        }
        follow("own-feed.md", stand_ins)
    assert mail.counts["me"] >= 1
    assert bot.run("read").out.startswith("http://127.0.0.1:8080/")


def test_a_lab(bot, follow):
    with FakeSlack(bot.clock) as slack, Inbox() as inbox:
        stand_ins = {
            "https://hooks.slack.com/services/your/web/hook": slack.settings["url"],
            "ntfys://ntfy.example.org/lab-papers": inbox.settings["urls"][0],
        }
        follow("lab.md", stand_ins)
    assert {re.search(r"\((\w+)\)", text)[1] for text in slack.texts} == {"main", "robots"}
    assert all("https://papers.example.org/" in text for text in slack.texts)
    assert list((bot.folder / "backups").iterdir())
