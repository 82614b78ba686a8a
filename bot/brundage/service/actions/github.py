"""GitHub's REST API, as far as keeping a file in a draft release needs it.

Caches are evicted and artifacts expire, but a release's files stay. A draft is shown only to
those who may write to the repository.
"""

import re
from collections.abc import Mapping
from typing import Any

import requests

from brundage.connections.requests_session import BoundedSession
from brundage.errors import BrundageError, ConfigError

RELEASE_NAME = "brundage-state"
_FILE_NAME = re.compile(r"state-(\d+)\.bin")
_SECONDS = 300
_LARGEST_FILE = 2 * 2**30  # GitHub's own limit.
_PAGE_SIZE = 100
_NOTE = "The bot's memory, encrypted. Do not publish or delete this draft."


class GitHubError(BrundageError):
    """The message holds nothing private."""


class Overtaken(GitHubError):
    def __init__(self) -> None:
        super().__init__("Another run has saved the state meanwhile, so this one has stopped.")


class Repository:
    def __init__(self, environment: Mapping[str, str]) -> None:
        for name in ("GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_TOKEN"):
            if not environment.get(name):
                raise ConfigError(f"{name} is not set. This command is for GitHub Actions.")
        self.url = f"{environment['GITHUB_API_URL']}/repos/{environment['GITHUB_REPOSITORY']}"
        self._session = BoundedSession(_SECONDS, silence=60, largest=_LARGEST_FILE)
        self._session.headers["Authorization"] = f"Bearer {environment['GITHUB_TOKEN']}"
        self._session.headers["Accept"] = "application/vnd.github+json"

    def is_private(self) -> bool:
        return self.json("GET", self.url).get("private") is True

    def json(self, method: str, url: str, **options: Any) -> Any:
        try:
            return self.request(method, url, **options).json()
        except ValueError:
            raise GitHubError("GitHub's answer was garbled. The next run tries again.") from None

    def request(self, method: str, url: str, **options: Any) -> requests.Response:
        try:
            reply = self._session.request(method, url, **options)
        except requests.RequestException as error:
            raise GitHubError(f"Cannot reach GitHub ({type(error).__name__}).") from None
        if reply.status_code == 422 and "already_exists" in reply.text:
            raise Overtaken
        if not reply.ok:
            raise GitHubError(
                f"GitHub answered {reply.status_code} to a {method}. If that lasts, check that the "
                "workflow has the permission `contents: write`."
            )
        return reply


class StateRelease:
    """Each save is a new file with the next number, so one that breaks off costs nothing."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._release = self._find()
        self._number = max(self._whole_files(), default=0)

    def load(self) -> bytes | None:
        if not self._number:
            return None
        if not (file := self._whole_files().get(self._number)):
            raise Overtaken
        headers = {"Accept": "application/octet-stream"}
        return self._repository.request("GET", file["url"], headers=headers).content

    def save(self, content: bytes) -> None:
        """Of two runs that loaded the same state, only one gets past this."""
        repository, number = self._repository, self._number + 1
        if not self._release:
            draft = {"tag_name": RELEASE_NAME, "name": RELEASE_NAME, "body": _NOTE, "draft": True}
            self._release = repository.json("POST", f"{repository.url}/releases", json=draft)
        for file in self._files():
            if file["state"] != "uploaded":  # An upload that broke off keeps its name taken.
                repository.request("DELETE", file["url"])
        repository.request(
            "POST",
            self._release["upload_url"].partition("{")[0],
            params={"name": f"state-{number}.bin"},
            headers={"Content-Type": "application/octet-stream"},
            data=content,
        )
        files = self._whole_files()
        if max(files, default=number) > number:
            raise Overtaken
        self._number = number
        for older, file in files.items():
            if older < number:
                repository.request("DELETE", file["url"])

    def _find(self) -> Any:
        """A draft has no tag to be asked for by."""
        url, page = f"{self._repository.url}/releases", 1
        while releases := self._repository.json(
            "GET", url, params={"per_page": _PAGE_SIZE, "page": page}
        ):
            for release in releases:
                if release["name"] == RELEASE_NAME:
                    return release
            page += 1
        return None

    def _files(self) -> list[Any]:
        if not self._release:
            return []
        url = self._release["assets_url"]
        files: list[Any] = self._repository.json("GET", url, params={"per_page": _PAGE_SIZE})
        return files

    def _whole_files(self) -> dict[int, Any]:
        return {
            int(name[1]): file
            for file in self._files()
            if file["state"] == "uploaded" and (name := _FILE_NAME.fullmatch(file["name"]))
        }
