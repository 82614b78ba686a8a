"""GitHub's releases and their files, as its REST documentation describes them."""

from collections import deque
from itertools import count

from tests.support.fake_network import fields_of, json_reply
from tests.support.loopback import LoopbackServer, Reply

REPOSITORY = "/repos/example/bot"


class FakeGitHub(LoopbackServer):
    """Each upload takes one entry of `faults`: None, "502", or a function that returns either."""

    TOKEN = "github-token-41be7a"

    def __init__(self):
        self.private, self.releases, self.files = False, [], {}
        self.faults, self._ids = deque(), count(1)

    @property
    def environment(self):
        return {
            "GITHUB_API_URL": self.url,
            "GITHUB_REPOSITORY": "example/bot",
            "GITHUB_TOKEN": self.TOKEN,
        }

    def answer(self, request):
        last = request.path.rpartition("/")[2]
        if request.path.startswith("/download/"):
            return Reply(self.files[int(last)]["content"])
        if request.headers.get("Authorization") != f"Bearer {self.TOKEN}":
            return json_reply({"message": "Bad credentials"}, 401)
        match request.method, request.path.removeprefix(REPOSITORY).split("/")[1:]:
            case "GET", []:
                return json_reply({"private": self.private})
            case "GET", ["releases"]:
                return json_reply(self.releases if request.query.get("page", "1") == "1" else [])
            case "POST", ["releases"]:
                return self._create_release(fields_of(request))
            case "GET", ["releases", _, "assets"]:
                return json_reply([self._shown(number) for number in self.files])
            case "POST", ["releases", _, "assets"]:
                return self._upload(request.query["name"], request.body)
            case "GET", ["releases", "assets", _] if "octet-stream" in request.headers["Accept"]:
                return Reply(status=302, headers={"Location": f"{self.url}/download/{last}"})
            case "DELETE", ["releases", "assets", _] if self.files.pop(int(last), None):
                return Reply(status=204)
        return json_reply({"message": "Not Found"}, 404)

    def _create_release(self, fields):
        assets = f"{self.url}{REPOSITORY}/releases/{next(self._ids)}/assets"
        self.releases.append(
            fields | {"assets_url": assets, "upload_url": assets + "{?name,label}"}
        )
        return json_reply(self.releases[-1], 201)

    def _upload(self, name, content):
        fault = self.faults.popleft() if self.faults else None
        if callable(fault):
            fault = fault()
        if any(file["name"] == name for file in self.files.values()):
            errors = [{"resource": "ReleaseAsset", "code": "already_exists", "field": "name"}]
            return json_reply({"message": "Validation Failed", "errors": errors}, 422)
        number = next(self._ids)
        if fault == "502":
            self.files[number] = {"name": name, "state": "starter", "content": b""}
            return Reply(status=502)
        self.files[number] = {"name": name, "state": "uploaded", "content": content}
        return json_reply(self._shown(number), 201)

    def _shown(self, number):
        file, url = self.files[number], f"{self.url}{REPOSITORY}/releases/assets/{number}"
        return {"id": number, "name": file["name"], "state": file["state"], "url": url}
