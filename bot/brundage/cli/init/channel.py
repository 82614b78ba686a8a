"""Setting up and checking the channel. Its questions come from its declared settings."""

import os
from contextlib import closing
from inspect import getdoc

from pydantic import SecretStr

from brundage.cli.init.questions import Interview, StepFailed
from brundage.clock import Clock
from brundage.config.base import Section
from brundage.config.channels import ChannelSettings
from brundage.config.feeds import CONSOLE
from brundage.config.schema import kind_of, sections_in
from brundage.context import open_context
from brundage.errors import BrundageError
from brundage.logs import redact
from brundage.posting.accounts import open_channel

SET = "--set "
_KINDS = {str(kind_of(section)): section for section in sections_in(ChannelSettings)}


def set_up_channel(interview: Interview, clock: Clock, usual_kind: str) -> str:
    """Returns the channel's kind, which is also its name."""
    options = {kind: (getdoc(section) or "").split("\n")[0] for kind, section in _KINDS.items()}
    default = usual_kind if interview.on_terminal else CONSOLE
    answers: dict[str, dict[str, str]] = {}

    def attempt() -> str:
        nonlocal default
        interview.values.pop("channels", None)
        kind = default = interview.choose("--channel", "Where should it go?", options, default)
        interview.values["feeds"]["main"]["channels"] = [kind]
        if kind != CONSOLE:
            answers[kind] = _ask_settings(interview, kind, answers.get(kind, {}))
            interview.values["channels"] = {kind: {"kind": kind, **answers[kind]}}
            _check(interview, clock, kind)
        return kind

    return interview.until_right(attempt)


def _ask_settings(interview: Interview, kind: str, earlier: dict[str, str]) -> dict[str, str]:
    answers: dict[str, str] = {}

    def ask(key: str, question: str, default: str | None = None) -> str:
        # What the environment holds is neither asked for nor written down.
        if given := os.environ.get(f"BRUNDAGE_CHANNELS__{kind}__{key}".upper()):
            return given
        is_secret = _is_secret(_KINDS[kind], key)
        if answer := interview.ask(SET + key, question, earlier.get(key, default), is_secret):
            answers[key] = answer
        return answer

    if kind == "email":
        recipients = ask("recipients", "Send it to (addresses, with commas between)")
        server = ask("url", "Your mail server, such as smtp.gmail.com or smtps://HOST:465")
        if "://" not in server:
            answers["url"] = f"smtp://{server}"
        login = ask("username", "Its login (Enter if it needs none)", "")
        if login:
            ask("password", "Its password (for Gmail, an app password)")
        ask("sender", "Send it from", login if "@" in login else recipients.partition(",")[0])
    else:
        for key, field in _KINDS[kind].model_fields.items():
            if field.is_required():
                ask(key, (field.description or key).rstrip("."))
    for flag in [flag for flag in interview.flags if flag.startswith(SET)]:
        answers[flag.removeprefix(SET)] = interview.flags.pop(flag)
    return answers


def _is_secret(section: type[Section], key: str) -> bool:
    return SecretStr.__name__ in str(section.model_fields[key].annotation)


def _check(interview: Interview, clock: Clock, name: str) -> None:
    with (
        open_context(interview.settings(), clock) as context,
        closing(open_channel(context, name)) as channel,
    ):
        try:
            print(f"Checked: {redact(channel.check()).rstrip('.')}.")
        except BrundageError as error:
            raise StepFailed(f"The channel does not work: {redact(str(error))}") from None
