"""Whatever a server answers, a channel fails only in the ways that the outbox knows."""

from contextlib import closing, suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from brundage.posting.accounts import open_channel
from brundage.posting.channels.base import ChannelError, Outgoing
from brundage.posting.messages import Message
from tests.support.editions import chart
from tests.support.fake_network import json_reply
from tests.support.loopback import Reply
from tests.support.posting import connect

KEYS = ["id", "data", "errors", "error", "meta", "text", "content", "records", "uri", "cid", "url"]
values = st.recursive(
    st.none() | st.integers() | st.sampled_from(["", "1", "<p", "\x00", "\ud800"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=5,
)
statuses = st.sampled_from([200, 200, 200, 201, 302, 400, 401, 403, 404, 422, 429, 503])
replies = st.builds(json_reply, values, statuses) | st.builds(Reply, st.binary(), statuses)


def test_odd_answers_raise_only_channel_errors(bot, network):
    if network.settings["kind"] == "x":
        connect(bot, net={"monthly_cap": 100_000})
    usual, script = network.answer, {}
    network.answer = lambda request: script.pop(len(network.requests), None) or usual(request)

    @settings(max_examples=settings.default.max_examples // 4)
    @given(st.dictionaries(st.integers(1, 10), replies, min_size=3))
    def check(odd_answers):
        network.requests.clear()
        script.clear()
        script.update(odd_answers)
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
