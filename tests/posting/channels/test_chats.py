import re
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from brundage.posting.accounts import open_channel
from brundage.posting.channels.apprise_markup import body_of
from brundage.posting.channels.base import Outgoing
from brundage.posting.chat_layout import Detail, excerpt, lay_out
from brundage.posting.compose import compose
from brundage.posting.private_links import PrivateLinks
from tests.posting.test_compose import TRAPS
from tests.support.editions import DAY, chart, daily_edition, papers_of, queue, weekly_edition
from tests.support.fake_chats import CHATS, FakeDiscord, FakeNtfy, FakeSlack
from tests.support.fake_network import json_reply
from tests.support.fuzzing import examples
from tests.support.papers import make_paper
from tests.support.postgres import free_port
from tests.support.posting import connect, everything_shown, reconfigure, send, states

SERVICE = "https://papers.example.org"
SENTENCE = "We teach a small robot to fold laundry from ten demonstrations, and it mostly works."
CHAT_TRAPS = [
    *[
        "<!channel>",
        "<@U123>",
        "<#C1>",
        "@everyone",
        "@here",
        "<@&1>",
        "<at id=all></at>",
        ":fire:",
    ],
    *[
        "*",
        "**",
        "_",
        "__",
        "~~",
        "`",
        "```",
        "||",
        "[a](http://b.example)",
        "# ",
        "> ",
        "- ",
        "1. ",
    ],
    *["<b>", "<https://b.example|a>", "www.b.example", "&amp;", "\\"],
]
hostile = st.lists(st.sampled_from(CHAT_TRAPS + TRAPS) | st.text(max_size=3), max_size=12).map(
    "".join
)
LIVE = re.compile(r"<(?!https://papers)[!@#a-z]|@\w|://b\.|www\.b|:fire:")


@pytest.fixture(params=CHATS)
def chat(request, bot):
    with CHATS[request.param](bot.clock) as fake:
        connect(bot, chat=fake.settings)
        yield fake


def told(papers, sentence=SENTENCE):
    edition = daily_edition(papers, reason="Like the picks on robots.")
    entries = tuple(replace(entry, summary=sentence) for entry in edition.entries)
    return replace(edition, entries=entries)


def papers_shown(chat):
    return re.findall(r"arxiv\.org/abs/([\d.]+)", "\n".join(chat.texts))


def test_edition_is_one_message_with_sentences_and_links(bot, chat):
    papers = [replace(paper, comments="https://github.com/a/b") for paper in papers_of()]
    queue(bot, told(papers))
    send(bot)
    send(bot)
    [text] = chat.texts
    assert "Tuesday 3 March 2026" in text
    assert papers_shown(chat) == [paper.id for paper in papers]
    assert text.count(SENTENCE) == text.count("github.com/a/b") == text.count("org/pdf/") == 3


def test_ten_papers_with_code_reasons_and_thumbs_are_one_message_on_slack(bot):
    papers = [
        replace(paper, title=SENTENCE, comments="https://github.com/robot-lab/folding-laundry")
        for paper in papers_of(number=10)
    ]
    with FakeSlack(bot.clock) as chat:
        connect(bot, chat=chat.settings)
        bot.configure(service={"url": SERVICE})
        queue(bot, told(papers, " ".join([SENTENCE] * 3)))
        send(bot)
    [text] = chat.texts
    assert text.count("More like this") == text.count("Like the picks") == 10


def test_long_edition_is_divided_and_resumes_where_it_stopped(bot, chat):
    bot.configure(service={"url": SERVICE})
    queue(bot, told(papers := papers_of(number=60)))
    chat.faults.extend([None, "429"])
    assert "rate limited until 2026-03-03 12:15:00" in send(bot, expect=1).err
    bot.store([replace(papers.pop(40), withdrawn=True)])
    send(bot, expect=1)
    bot.clock.advance(minutes=15)
    send(bot)
    assert papers_shown(chat) == [paper.id for paper in papers]
    assert chat.requests_while_limited == 0
    assert f"(2/{len(chat.posts)})" in chat.texts[1]


def test_brief_rate_limit_is_sat_out(bot, chat):
    chat.faults.append(json_reply({}, 429, Retry_After=2))
    start = bot.clock.now()
    queue(bot)
    send(bot)
    assert (len(chat.posts), (chat.posts[0].at - start).seconds) == (1, 2)


@pytest.mark.parametrize("fault", ["lost reply", "500 after"])
def test_unknown_outcome_is_held_and_the_next_day_still_goes(bot, chat, fault):
    chat.faults.append(fault)
    queue(bot)
    assert "post 1 is held" in send(bot, expect=1).err
    queue(bot, daily_edition(day=DAY.replace(day=4)))
    send(bot, expect=1)
    assert (states(bot), len(chat.posts)) == (["held", "sent"], 2)


def test_deleted_webhook_pauses_until_there_is_a_new_one(bot, chat):
    chat.revoked = True
    queue(bot)
    assert "Channel chat is paused" in (shown := everything_shown(bot))
    assert chat.TOKEN not in shown
    chat.revoked, chat.TOKEN = False, "anotherToken5b20f"
    connect(bot, chat=chat.settings)
    send(bot)
    assert len(chat.posts) == 1


def test_unreachable_chat_holds_nothing_and_keeps_its_url_secret(bot, chat):
    url = re.sub(r"(?<=127\.0\.0\.1:)\d+", str(free_port()), chat.settings["url"])
    connect(bot, chat={"url": url})
    queue(bot)
    assert "cannot reach the server" in (shown := everything_shown(bot))
    assert chat.TOKEN not in shown
    assert states(bot) == ["pending"]


def test_private_links_are_sent_and_never_stored(bot, chat, tmp_path):
    bot.configure(service={"url": SERVICE})
    queue(bot)
    send(bot)
    signatures = re.findall(rf"{SERVICE}/-/main/\S*?([0-9a-f]{{32}})", chat.texts[0])
    assert len(signatures) == 1 + 2 * 3
    bot.run("backup", tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        kept = b"".join(map(backup.read, backup.namelist()))
    kept += b"".join(
        path.read_bytes() for path in (bot.folder / "data").glob("*.db*") if path.is_file()
    )
    assert not any(secret.encode() in kept for secret in [*signatures, chat.TOKEN])


def test_chat_is_not_on_the_site_and_a_public_feed_has_no_private_links(bot, chat, mastodon):
    bot.configure(service={"url": SERVICE})
    feeds = {"main": {"channels": ["chat", "net"]}, "lab": {"channels": ["chat"]}}
    reconfigure(bot, feeds, chat=chat.settings, net=mastodon.settings)
    for feed in feeds:
        queue(bot, daily_edition(feed=feed))
    send(bot)
    assert [SERVICE in text for text in chat.texts] == [False, True]
    assert SERVICE not in "".join(mastodon.texts)
    bot.run("site", site := bot.folder / "site")
    assert [path.name for path in (site / "feeds").iterdir() if path.is_dir()] == ["main"]


def test_week_has_its_chart_where_the_service_takes_files(bot, chat):
    queue(bot, weekly_edition(), chart())
    send(bot)
    [post] = chat.posts
    assert "mamba" in post.text
    assert bool(post.alt_texts) == (chat.settings["kind"] != "slack")


@pytest.mark.parametrize("fake", [FakeDiscord, FakeNtfy])
def test_week_goes_without_a_chart_that_is_refused(bot, fake):
    with fake(bot.clock) as chat:
        connect(bot, chat=chat.settings)
        chat.faults.append(json_reply({}, 413))
        queue(bot, weekly_edition(), chart())
        send(bot)
    assert [post.alt_texts for post in chat.posts] == [[]]


def test_doctor_posts_nothing(bot, chat):
    assert re.search(r"ok +channel chat", bot.run("doctor", expect=None).out)
    assert chat.posts == []


def test_own_wording_is_kept(bot, chat):
    connect(bot, chat={"templates": {"paper": "Read {title} {link}\nScore {score}"}})
    queue(bot)
    send(bot)
    assert chat.texts[0].count("Score 0.90") == chat.texts[0].count("Read Title") == 3


@pytest.mark.parametrize(
    ("url", "complaint"),
    [("nosuch://secret-token", "Apprise cannot use"), ("mastodons://secret-token@a", "public")],
)
def test_unusable_apprise_url_is_explained(bot, url, complaint):
    connect(bot, chat={"kind": "apprise", "url": url})
    shown = everything_shown(bot)
    assert complaint in shown
    assert "secret-token" not in shown


def test_apprise_does_not_retry_by_itself(bot):
    with FakeNtfy(bot.clock) as chat:
        connect(bot, chat={"kind": "apprise", "url": chat.settings["url"] + "&retry=2&wait=0"})
        chat.faults.append("500 after")
        queue(bot)
        send(bot, expect=1)
    assert (states(bot), len(chat.posts)) == (["held"], 1)


def markup_in(text):
    return [
        inner.type
        for token in MarkdownIt().enable("strikethrough").parse(text)
        for inner in token.children or [token]
        if not re.match("text|paragraph|.*break", inner.type)
    ]


@pytest.mark.hypothesis
def test_hostile_text_fits_and_neither_pings_nor_formats(bot, chat):
    links = PrivateLinks("main", SERVICE, b"key")

    def message_with(text):
        paper = make_paper(title=f"{text} title {text}", authors=(f"{text} name {text}.",))
        edition = told([paper], f"{text} sentence {text}")
        [whole] = compose(edition, context.settings, "chat", channel.format())
        return excerpt(whole, [paper.id], 1, 1)

    def markup_of(text):
        channel.send(Outgoing(message := message_with(text), "key", private_links=links))
        assert not LIVE.search(chat.texts[-1])
        page, sent = lay_out(message, channel.templates, links, Detail.ALL), chat.posts[-1].sent
        if "embeds" in sent:
            assert sent["allowed_mentions"] == {"parse": []}
            return markup_in(
                sent["embeds"][0]["title"][3:].join("a.") + "\n" + sent["embeds"][0]["description"]
            )
        if "blocks" in sent:
            return re.findall("mrkdwn|broadcast", str(sent["blocks"]))
        return markup_in(body_of(page, "markdown")), re.findall("</?\\w+", body_of(page, "html"))

    @examples(quick=30, fuzz=1000)
    @given(hostile)
    def check(text):
        assert markup_of(text) == plain

    with bot.context() as context:
        channel = open_channel(context, "chat")
        plain = markup_of("plain")
        for trap in CHAT_TRAPS:
            assert markup_of(trap) == plain, trap
        check()
