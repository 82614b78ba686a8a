"""A server on loopback that sends a byte at a time, and never finishes."""

import itertools
import socketserver
import threading
from contextlib import contextmanager, suppress

IN_HEADERS = b"HTTP/1.1 200 OK\r\nX-Slow: "
IN_BODY = b"HTTP/1.1 200 OK\r\nContent-Length: 1000000\r\n\r\n"
IN_BODY_OF_NO_LENGTH = b"HTTP/1.0 200 OK\r\n\r\n"
IN_TLS_HANDSHAKE = b"\x16\x03\x03\x40\x00"
IN_SMTP_GREETING = b"220 "


@contextmanager
def dripping_server(opening=IN_HEADERS):
    """Yields `host:port`. Each connection gets `opening` at once, and then the drip."""
    stopping = threading.Event()

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                for piece in itertools.chain([opening], itertools.repeat(b"a")):
                    self.request.sendall(piece)
                    if stopping.wait(0.02):
                        return

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            stopping.set()
            server.shutdown()
