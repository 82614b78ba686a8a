"""A paper that is rejected or muted while its edition waits in the outbox."""

import pytest

from brundage.editions.steering import mute
from brundage.store.reading import Mute
from tests.support.editions import DAY
from tests.support.papers import generate_papers
from tests.support.posting import connect, send, starts, states

PAPERS = {paper.id: paper for paper in generate_papers([DAY], 12)}


def waiting_papers(bot):
    bot.configure(feeds={"main": {"papers_a_day": 3}})
    bot.store(PAPERS.values())
    result = bot.run("daily", "--no-poll", "--date", DAY, "--json", expect=1)
    return [PAPERS[line["id"]] for line in result.objects]


@pytest.fixture
def waiting_mail(bot, mailboxes):
    connect(bot, mail=mailboxes.settings("a"))
    mailboxes.full = {"a"}
    papers = waiting_papers(bot)
    mailboxes.full.clear()
    return papers


def test_a_mail_leaves_them_out(bot, mailboxes, waiting_mail):
    rejected, muted, undone = waiting_mail
    bot.run("thumb", "main", "less", rejected.id, undone.id)
    bot.run("thumb", "main", "undo", undone.id)
    with bot.context() as context:
        mute(context, "main", Mute("phrase", muted.title))
    send(bot)
    mail = mailboxes.latest_mail
    for text in (mail["Subject"], mail.get_body(("plain",)).get_content()):
        assert [paper.title in text for paper in waiting_mail] == [False, False, True]


def test_a_mail_with_no_paper_left_is_not_sent(bot, mailboxes, waiting_mail):
    bot.run("thumb", "main", "less", *(paper.id for paper in waiting_mail))
    send(bot)
    assert (states(bot), mailboxes.counts) == (["skipped"], {})


def test_a_thread_leaves_it_out(bot, mastodon):
    mastodon.revoked = True
    best = waiting_papers(bot)[0]
    mastodon.revoked = False
    bot.run("thumb", "main", "less", best.id)
    send(bot)
    assert starts(mastodon.texts) == ["arXiv", "2/3", "3/3"]
    assert best.title not in " ".join(mastodon.texts)
