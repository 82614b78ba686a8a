"""Telegram, Matrix, Teams, Feishu, ntfy and the other services of the Apprise library."""

import logging
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

import requests
from apprise import Apprise, AppriseAsset, NotifyFormat
from apprise.attachment.memory import AttachMemory

from brundage.config.channels import AppriseSettings
from brundage.connections.deadline import Cutoff
from brundage.domain import Image
from brundage.posting.channels.apprise_markup import body_of, inert
from brundage.posting.channels.base import ChannelError, OutcomeUnknown, Paused, Resources, TryLater
from brundage.posting.channels.chat import Chat
from brundage.posting.channels.http import Failure, classify
from brundage.posting.channels.overhearing import overhearing
from brundage.posting.channels.session import failure_of, seconds_to_wait
from brundage.posting.chat_layout import Page, Span, Style

_REMEDY = "check the channel's url against Apprise's manual"
# Some services need a login and a look-up before the message.
_REQUESTS_PER_MESSAGE = 3
# Requests that carry no message. Any other is taken to.
_PREPARATION = re.compile(
    r"/(login|logout|whoami|token|getUpdates|joined_rooms)$|/(join|directory|\.well-known)/"
)
# These pass on any format to a program, which is best served by plain text.
_FOR_PROGRAMS = ("JSON", "XML", "Form")
# Apprise assumes 1,000 characters for Teams, which takes 28 KB, perhaps counted in UTF-16.
_LONGER_LIMITS = {"NotifyWorkflows": 12_000}
_ROOM_AROUND_TITLE = 16


class AppriseChannel(Chat):
    def __init__(self, settings: AppriseSettings, resources: Resources) -> None:
        self.settings, self.templates, self.clock = settings, settings.templates, resources.clock
        # Its messages quote pieces of the URL, which `redact` would not know for secrets.
        logger = logging.getLogger("apprise")
        logger.propagate, logger.handlers = False, [logging.NullHandler()]

    def check(self) -> str:
        name = self._usable_service().service_name
        return f"Apprise reads the url as {name}; only a real message can try it"

    def fits(self, page: Page) -> bool:
        if (service := self._service) is None:
            return False
        title, body = _title_and_body(page, service, self._markup(service))
        size = len(f"{title}{body}".encode(errors="replace")) + _ROOM_AROUND_TITLE
        lines_fit = not 0 < service.body_max_line_count <= body.count("\n")
        return lines_fit and size <= _LONGER_LIMITS.get(type(service).__name__, service.body_maxlen)

    def post(self, page: Page, chart: Image | None) -> None:
        service = self._usable_service()
        markup = self._markup(service)
        title, body = _title_and_body(page, service, markup)
        attachment = None
        if chart and service.attachment_support:
            attachment = AttachMemory(chart.png, name="chart.png", mimetype="image/png")
        attempt = _Attempt()
        cutoff = Cutoff(self.settings.timeout * _REQUESTS_PER_MESSAGE)
        with cutoff, overhearing(attempt), suppress(_Stop):
            if Apprise(service).notify(body, title, body_format=markup, attach=attachment):
                return
        raise self._explain(attempt)

    def _explain(self, attempt: "_Attempt") -> ChannelError:
        if attempt.may_have_arrived or not attempt.failure:
            return OutcomeUnknown(str(attempt.failure or "Apprise failed, and does not say how"))
        if not attempt.failure.is_refusal:
            return TryLater(str(attempt.failure))
        return classify(attempt.failure, self.clock.now(), posting=True, remedy=_REMEDY)

    @cached_property
    def _service(self) -> Any:
        asset = AppriseAsset(async_mode=False)
        return Apprise.instantiate(self.settings.url.get_secret_value(), asset=asset)

    def _usable_service(self) -> Any:
        if self._service is None or not self._service.enabled:
            raise Paused(f"Apprise cannot use the url; {_REMEDY}")
        self._service.socket_read_timeout = self.settings.timeout
        return self._service

    def _markup(self, service: Any) -> NotifyFormat:
        """One with labelled links, if the service has one and the URL chooses no other."""
        if service.service_name not in _FOR_PROGRAMS:
            for markup in (NotifyFormat.HTML, NotifyFormat.MARKDOWN):
                if service.resolve_format(markup) == markup:
                    return markup
        return NotifyFormat(service.resolve_format(NotifyFormat.TEXT))


def _title_and_body(page: Page, service: Any, markup: NotifyFormat) -> tuple[str, str]:
    """The heading starts the body if the service has no room for it, or nothing else to show."""
    if len(page.heading) > service.title_maxlen or not (page.intro or page.items):
        heading = [Span(page.heading, style=Style.BOLD)]
        return "", body_of(replace(page, intro=[heading, *page.intro]), markup.value)
    return inert(page.heading), body_of(page, markup.value)


class _Attempt:
    """What became of the requests for one message. It stops Apprise from trying again by itself."""

    def __init__(self) -> None:
        self.failure: Failure | None = None
        self.may_have_arrived = False
        self._is_in_doubt = False

    def __call__(
        self, request: requests.PreparedRequest, send: Callable[[], requests.Response]
    ) -> requests.Response:
        if self._is_in_doubt:
            raise _Stop
        is_message = not _PREPARATION.search(urlsplit(request.url or "").path)
        try:
            reply = send()
        except requests.RequestException as error:
            # The error's own text quotes the URL.
            self._note(replace(failure_of(error), words=type(error).__name__), is_message)
            raise
        if reply.ok:
            self.may_have_arrived |= is_message
        else:
            wait = {"retry-after": seconds_to_wait(reply)}
            self._note(Failure(reply.reason, reply.status_code, wait), is_message)
        if reply.status_code == requests.codes.too_many_requests:
            raise _Stop
        return reply

    def _note(self, failure: Failure, is_message: bool) -> None:
        self.failure = failure
        self._is_in_doubt = is_message and failure.connected and not failure.is_refusal
        self.may_have_arrived |= self._is_in_doubt


class _Stop(BaseException):
    """Not an Exception, which Apprise would catch, and then try again."""


CHANNEL = AppriseChannel
