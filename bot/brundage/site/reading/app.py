"""The door of the private pages: checking a link, bounding requests, and leaving no trace."""

import hmac
import logging
import re

from werkzeug.exceptions import (
    HTTPException,
    InternalServerError,
    MethodNotAllowed,
    NotFound,
    ServiceUnavailable,
    TooManyRequests,
)
from werkzeug.wrappers import Request, Response

from brundage.context import Context
from brundage.errors import InputError, StoreError
from brundage.posting.private_links import LESS, MORE, PREFIX, READ, signature
from brundage.site.reading.pages import reading_page, thumb_page
from brundage.site.reading.rate_limit import RateLimit
from brundage.site.reading.rendering import content_security_policy, render
from brundage.store.reading import link_key

log = logging.getLogger(__name__)

_LINK = re.compile(
    rf"{PREFIX}(?P<feed>[^/]+)/(?P<page>{READ}|(?P<thumb>{MORE}|{LESS})/(?P<paper>[\w./-]+))"
    r"/(?P<signature>[0-9a-f]+)",
    re.ASCII,
)
# A mail scanner fetches all 201 links of the longest message at once, and may do so twice.
_MOST_A_MINUTE = {"GET": 600, "HEAD": 600, "POST": 120}
_MOST_WRONG_A_MINUTE = 300
_NO_SUCH_LINK = (
    "This link is incomplete, or no longer works. The feed’s next message has new links, "
    "and `brundage read` prints one."
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex, nofollow",
    "X-Content-Type-Options": "nosniff",
}


class PrivatePages:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._rate = RateLimit()

    def answer(self, request: Request) -> Response:
        """Never raises, since the server would log the address with the error."""
        try:
            response = self._page(request)
        except HTTPException as refusal:
            response = _refused(refusal)
        except InputError as problem:
            response = _problem(400, "That did not work", str(problem))
        except StoreError as problem:
            log.error("A private page failed. %s", problem)
            response = _refused(ServiceUnavailable("Try again in a moment.", retry_after=10))
        except Exception:
            log.exception("A private page failed. This is a bug in brundage.")
            response = _refused(InternalServerError("The service’s log says more."))
        response.headers.update(_HEADERS)
        response.headers["Content-Security-Policy"] = content_security_policy()
        return response

    def _page(self, request: Request) -> Response:
        link = _LINK.fullmatch(request.path)
        if not (link and (feed := self._signer(link))):
            # Counted apart, so that strangers cannot use up a reader's requests.
            self._count("wrong", _MOST_WRONG_A_MINUTE)
            raise NotFound(_NO_SUCH_LINK)
        if not (most := _MOST_A_MINUTE.get(request.method)):
            raise MethodNotAllowed(list(_MOST_A_MINUTE))
        thumb = link["thumb"]
        self._count(f"{request.method} {feed} {thumb or READ}", most)
        if thumb:
            return thumb_page(self._context, request, feed, thumb, link["paper"])
        return reading_page(self._context, request, feed)

    def _signer(self, link: re.Match[str]) -> str | None:
        """The feed whose key signed the link, which may bear a name that the feed had before."""
        with self._context.db.read() as tx:
            keys = {feed: link_key(tx, feed) for feed in self._context.settings.feeds}
        for feed, key in keys.items():
            if key and hmac.compare_digest(
                signature(key, link["feed"], link["page"]), link["signature"]
            ):
                return feed
        return None

    def _count(self, kind: str, most: int) -> None:
        if not self._rate.allows(kind, most, self._context.clock.now()):
            raise TooManyRequests("Wait a minute, and try again.", retry_after=60)


def _refused(refusal: HTTPException) -> Response:
    response = _problem(refusal.code or 500, refusal.name.capitalize(), refusal.description or "")
    response.headers.update(refusal.get_headers())
    return response


def _problem(status: int, heading: str, cause: str) -> Response:
    page = render("problem.html", heading=heading, cause=cause)
    return Response(page, status, mimetype="text/html")
