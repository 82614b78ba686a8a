"""What a link shows, and what its forms change. Only a POST changes anything.

The pages refer to each other by query alone, so they work under any path and repeat no link.
"""

from datetime import date
from itertools import groupby
from typing import Any
from urllib.parse import quote, urlencode

from werkzeug.exceptions import BadRequest, NotFound
from werkzeug.wrappers import Request, Response

from brundage.context import Context
from brundage.editions.steering import mute, parse_mute
from brundage.picks.thumbs import give_thumbs
from brundage.posting.private_links import LESS, MORE
from brundage.site.reading import content
from brundage.site.reading.bibtex import bibtex
from brundage.site.reading.rendering import render
from brundage.store.database import Transaction
from brundage.store.reading import mutes_of, released_days, remove_mute

_LIKED = {MORE: True, LESS: False, "undo": None}


def thumb_page(
    context: Context, request: Request, feed: str, thumb: str, paper_id: str
) -> Response:
    """It tells nothing of the feed's other papers, and does not lead to the reading page."""
    with context.db.read() as tx:
        item = content.lone_item(tx, context.settings, feed, paper_id)
    if not item:
        raise NotFound("This paper is no longer stored.")
    if request.method == "POST":
        if (liked := _thumb_in(request)) not in (_LIKED[thumb], None):
            raise BadRequest("This link is for the other thumb.")
        # An old tab's Undo must not take back the other thumb, given since.
        if liked is not None or item.liked == _LIKED[thumb]:
            give_thumbs(context, feed, [paper_id], liked)
        return _see_other("?undone" if liked is None else "?noted")
    was_undone = "undone" in request.args
    return _html(context, feed, "thumb.html", item=item, thumb=thumb, was_undone=was_undone)


def reading_page(context: Context, request: Request, feed: str) -> Response:
    if request.method == "POST":
        return _change(context, request, feed)
    settings, view = context.settings, request.args.get("view", "day")
    start = max(request.args.get("from", 0, int), 0)
    values: dict[str, Any]
    with context.db.read() as tx:
        match view:
            case "day":
                values = _day(context, tx, request, feed, start)
            case "days":
                months = groupby(released_days(tx, feed), lambda day: day.replace(day=1))
                values = {"months": {month: sorted(days) for month, days in months}}
            case "liked":
                values = {"page": content.thumbs_page(tx, settings, feed, True, start)}
                values["works"] = content.count_liked_works(tx, settings, feed)
            case "muted":
                rejected = content.thumbs_page(tx, settings, feed, False, start)
                values = {"page": rejected, "mutes": mutes_of(tx, feed)}
            case "bibtex":
                download = {"Content-Disposition": f'attachment; filename="{feed}.bib"'}
                entries = bibtex(content.liked_papers(tx, settings, feed))
                return Response(entries, mimetype="text/x-bibtex", headers=download)
            case _:
                raise NotFound("The reading page has no such part.")
    return _html(context, feed, f"{view}.html", view=view, start=start, **values)


def _day(
    context: Context, tx: Transaction, request: Request, feed: str, start: int
) -> dict[str, Any]:
    days = released_days(tx, feed)
    if not days:
        return {"edition": None}
    day = request.args.get("day", type=date.fromisoformat) if "day" in request.args else max(days)
    if day not in days:
        raise NotFound("The feed has no edition of that day.")
    undoable = request.args.get("undoable")
    edition, page = content.day_page(tx, context.settings, days[day], start, undoable)
    earlier, later = content.neighbours(list(days), day)
    return {"edition": edition, "page": page, "earlier": earlier, "later": later}


def _change(context: Context, request: Request, feed: str) -> Response:
    """Without the page's script, a form leads to where its change shows."""
    form, back = request.form, "?view=muted"
    if "thumb" in form:
        paper_id = form.get("paper", "")
        give_thumbs(context, feed, [paper_id], _thumb_in(request))
        query = urlencode(request.args.to_dict() | {"undoable": paper_id})
        back = f"?{query}#{quote(paper_id)}"
    elif "unmute" in form:
        with context.db.write() as tx:
            remove_mute(tx, feed, parse_mute(form.get("kind", ""), form["unmute"]))
    elif "mute" in form:
        mute(context, feed, parse_mute(form.get("kind", ""), form["mute"]))
    else:
        raise BadRequest("The form asks for no thumb and no mute.")
    return Response(status=204) if "X-In-Place" in request.headers else _see_other(back)


def _thumb_in(request: Request) -> bool | None:
    if (thumb := request.form.get("thumb", "")) not in _LIKED:
        raise BadRequest("A thumb is more, less or undo.")
    return _LIKED[thumb]


def _see_other(query: str) -> Response:
    return Response(status=303, headers={"Location": query})


def _html(context: Context, feed: str, template: str, **values: object) -> Response:
    title = context.settings.feeds[feed].title or ("Your papers" if feed == "main" else feed)
    return Response(render(template, title=title, **values), mimetype="text/html")
