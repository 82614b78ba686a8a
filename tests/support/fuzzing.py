"""What the property tests share.

`make fuzz` runs the tests marked `hypothesis`. One whose `@given` is on an inner function must be
marked by hand.
"""

from hypothesis import Phase, settings
from hypothesis import strategies as st

from tests.support.fake_network import json_reply
from tests.support.loopback import Reply


def examples(quick, fuzz):
    """How many to try in each profile, where one example runs a command or asks a server.

    A failure is reported as it was found, since shrinking it would take minutes.
    """
    return settings(
        max_examples=fuzz if settings.get_current_profile_name() == "fuzz" else quick,
        phases=[Phase.explicit, Phase.generate],
    )


def texts_of(*pieces, most=12):
    """These pieces in any order, with any characters between them."""
    return st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=most).map("".join)


def json_values(keys, *texts):
    """Any JSON, leaning to the keys and texts that a client looks for."""
    leaves = ["", "1", "<p", "\x00", "\ud800", True, 1.5, float("inf"), 10**30, *texts]
    return st.recursive(
        st.none() | st.integers() | st.sampled_from(leaves),
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(keys), inner),
        max_leaves=5,
    )


def odd_replies(values, *header_names):
    statuses = st.sampled_from([200, 200, 200, 201, 204, 302, 400, 401, 403, 404, 422, 429, 503])
    headers = st.dictionaries(
        st.sampled_from(["Retry-After", *header_names]),
        st.sampled_from(["", "0", "3", "-1", "0.5", "nan", "inf", "²", "9" * 400, "soon", "<x>"]),
        max_size=2,
    )
    as_json = st.builds(lambda v, s, h: json_reply(v, s, **h), values, statuses, headers)
    bodies = st.binary() | st.sampled_from([b"ok", b"[" * 5000])
    return as_json | st.builds(Reply, bodies, statuses, headers)


class Interference:
    """Makes a fake server give other replies to some of its next requests, counted from 1."""

    def __init__(self, server):
        self._server, self._replies, usual = server, {}, server.answer
        server.answer = lambda request: self._replies.get(len(server.requests)) or usual(request)

    def start(self, replies):
        self._server.requests.clear()
        self._replies = replies
