import socket

import httpx
import pytest
import requests

from brundage.connections.deadline import DeadlinePassed, deadline
from brundage.connections.httpx_client import BoundedClient
from brundage.connections.requests_session import BoundedSession, ReplyTooLarge
from tests.support import dripping
from tests.support.dripping import dripping_server
from tests.support.loopback import LoopbackServer, Reply

pytestmark = pytest.mark.timeout(60)


@pytest.mark.parametrize(
    ("client", "timeout"),
    [(BoundedSession, requests.Timeout), (BoundedClient, httpx.TimeoutException)],
)
@pytest.mark.parametrize(
    ("scheme", "opening"),
    [
        ("http", dripping.IN_HEADERS),
        ("http", dripping.IN_BODY),
        ("http", dripping.IN_BODY_OF_NO_LENGTH),
        ("https", dripping.IN_TLS_HANDSHAKE),
    ],
)
def test_a_drip_is_cut_off_at_any_stage(client, timeout, scheme, opening):
    with dripping_server(opening) as address, pytest.raises(timeout):
        client(0.2).get(f"{scheme}://{address}")


@pytest.mark.parametrize(
    ("client", "never_sent"),
    [(BoundedSession, requests.ConnectionError), (BoundedClient, httpx.ConnectError)],
)
def test_a_look_up_that_hangs_counts_as_never_sent(hanging_resolver, client, never_sent):
    with pytest.raises(never_sent, match="look-up timed out"):
        client(1).get("http://localhost")


def test_a_library_that_tries_again_cannot_connect_after_the_deadline():
    def read_for_ever(address):
        while True:
            with socket.create_connection(address.split(":")) as connection:
                while connection.recv(1):
                    pass

    with dripping_server() as address, pytest.raises(DeadlinePassed), deadline(0.1):
        read_for_ever(address)


@pytest.mark.parametrize(
    ("client", "error"), [(BoundedSession, ReplyTooLarge), (BoundedClient, httpx.ReadError)]
)
def test_a_huge_body_is_refused_even_in_a_redirect(client, error):
    class Redirecting(LoopbackServer):
        def answer(self, request):
            return Reply(b"a" * 17 * 2**20, 302, {"Location": "/next"})

    with Redirecting() as server, pytest.raises(error):
        client(30).get(server.url)
    assert len(server.requests) == 1
