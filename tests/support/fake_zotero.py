"""Zotero's web API (version 3) on loopback, as far as reading goes."""

from urllib.parse import urlencode

from tests.support.fake_curators import FakeSource, json_reply
from tests.support.loopback import Reply

KEY, USER = "P9NiFoyLeZu2bZNvvuQPDWsd", 475425


class FakeZotero(FakeSource):
    """One user's library. `backoff` is sent with each reply, as an overloaded server does."""

    def __init__(self):
        super().__init__()
        self.items, self.collections = {}, {}
        self.version, self.backoff = 0, None

    def follow(self, bot, **settings):
        bot.configure(curators={"me": {"zotero_key": KEY, "zotero_url": self.url, **settings}})

    def add(self, title, **fields):
        item = {"itemType": "journalArticle", "dateAdded": "2026-03-02T09:30:00Z", "title": title}
        return self._save(self.items, item | {"collections": []} | fields)

    def add_paper(self, paper, linked=True, **fields):
        """As saved from arXiv, or else from a publisher's page."""
        names = [name.rpartition(" ") for name in paper.authors]
        creators = [
            {"creatorType": "author", "firstName": first, "lastName": last}
            for first, _, last in names
        ]
        source = {"itemType": "preprint", "archiveID": f"arXiv:{paper.id}"} if linked else {}
        described = {"creators": creators, "abstractNote": paper.abstract, "date": str(paper.day)}
        return self.add(paper.title, **described | source | fields)

    def add_collection(self, name, parent=False):
        return self._save(self.collections, {"name": name, "parentCollection": parent})

    def change(self, key, **fields):
        """`deleted=1` moves an item to the trash."""
        self.version += 1
        self.items[key] |= fields | {"version": self.version}

    def _save(self, objects, data):
        self.version += 1
        key = f"K{self.version:07}"
        objects[key] = data | {"key": key, "version": self.version}
        return key

    def respond(self, path, query):
        headers = self.requests[-1].headers
        assert headers["Zotero-API-Version"] == "3"
        if headers["Authorization"] != f"Bearer {KEY}" and headers["Zotero-API-Key"] != KEY:
            return Reply("Invalid key", 403)
        top = [i for i in self.items.values() if not (i.get("deleted") or i.get("parentItem"))]
        match path.split("/")[1:]:
            case ["keys", "current"]:
                return json_reply({"userID": USER, "access": {"user": {"library": True}}})
            case ["users", user, *_] if user != str(USER):
                return Reply("Forbidden", 403)
            case ["users", _, "items", "top"]:
                return self._page(path, query, top)
            case ["users", _, "collections"]:
                return self._page(path, query, self.collections.values())
            case ["users", _, "collections", key, "items", "top"] if key in self.collections:
                return self._page(path, query, [i for i in top if key in i["collections"]])
        return Reply("Not found", 404)

    def _page(self, path, query, objects):
        latest_first = sorted(objects, key=lambda data: -data["version"])
        start = int(query.get("start", 0))
        end = start + min(int(query.get("limit", 25)), 100)
        headers = {"Total-Results": len(latest_first), "Last-Modified-Version": self.version}
        if end < len(latest_first):
            headers["Link"] = f'<{self.url}{path}?{urlencode(query | {"start": end})}>; rel="next"'
        if self.backoff:
            headers["Backoff"] = self.backoff
        page = [
            {"key": d["key"], "version": d["version"], "data": d} for d in latest_first[start:end]
        ]
        return json_reply(page, **headers)
