"""Whatever a server answers, a channel fails only in the ways that the outbox knows."""

from contextlib import closing, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brundage.posting.accounts import open_channel
from brundage.posting.channels.base import ChannelError, Outgoing
from brundage.posting.chat_layout import excerpt, part_labels
from brundage.posting.compose import compose
from brundage.posting.messages import Message
from tests.support.editions import chart, daily_edition
from tests.support.fake_chats import CHATS
from tests.support.fuzzing import Interference, examples, json_values, odd_replies
from tests.support.posting import connect

pytestmark = pytest.mark.hypothesis

NETWORK_KEYS = ["id", "data", "errors", "error", "meta", "text", "content", "records", "uri", "cid"]
network_replies = odd_replies(json_values([*NETWORK_KEYS, "url"]), "X-RateLimit-Reset")
chat_replies = odd_replies(json_values(["id", "name", "retry_after", "code", "error"]))


def test_a_networks_odd_answers_raise_only_channel_errors(bot, network):
    if network.settings["kind"] == "x":
        connect(bot, net={"monthly_cap": 100_000})
    interference = Interference(network)

    @examples(quick=15, fuzz=500)
    @given(st.dictionaries(st.integers(1, 10), network_replies, min_size=3))
    def check(replies):
        interference.start(replies)
        with closing(open_channel(context, "net")) as channel, suppress(ChannelError):
            channel.connect()
            now = bot.clock.now()
            post = Outgoing(Message("Text"), channel.new_key(now), chart())
            with suppress(ChannelError):
                assert channel.send(post).isprintable()
            with suppress(ChannelError):
                assert all(seen.id.isprintable() for seen in channel.history(now, None))
            channel.check()

    with bot.context() as context:
        check()


@pytest.mark.parametrize("kind", CHATS)
def test_a_chats_odd_answers_raise_only_channel_errors(bot, kind):
    @examples(quick=15, fuzz=1000)
    @given(st.dictionaries(st.integers(1, 3), chat_replies, min_size=2))
    def check(replies):
        interference.start(replies)
        with closing(open_channel(context, "chat")) as channel:
            with suppress(ChannelError):
                assert channel.send(Outgoing(message, "key", chart())).isprintable()
            with suppress(ChannelError):
                assert channel.check().isprintable()

    with CHATS[kind](bot.clock) as chat:
        connect(bot, chat=chat.settings)
        interference = Interference(chat)
        with bot.context() as context:
            form = open_channel(context, "chat").format()
            [whole] = compose(daily_edition(), context.settings, "chat", form)
            message = excerpt(whole, part_labels(whole), 1, 1)
            check()
