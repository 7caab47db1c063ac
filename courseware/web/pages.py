"""The pages of a browser. A post is answered by a redirect, so a reload sends nothing again.

A script's post has the field `shown`, the figures that its page has. It is answered by that page
less those figures, or else by the address to go to.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from urllib.parse import parse_qsl, quote, urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from courseware.arithmetic.display import counted
from courseware.course.forms import TextForm
from courseware.course.glossary import NO_GLOSSARY
from courseware.flow.session import Refused
from courseware.markup.pages import render
from courseware.reports.wording import marks
from courseware.view.page import (
    TAKEAWAY,
    Experiment,
    Page,
    Place,
    Reveal,
    Work,
)
from courseware.view.remote import KNOB
from courseware.view.source import Source
from courseware.web.assets import STATIC
from courseware.web.boards import MOVE
from courseware.web.fields import Posted, draw_field, fingerprint
from courseware.web.figures import draw_figure, figure_id, prose
from courseware.web.guards import read_body
from courseware.web.learners import Learner
from courseware.web.posts import actions_in, hint_id, typed_in
from courseware.web.site import Site, glossary_of, place_in, settings_in
from courseware.web.sources import OpenLesson

COOKIE_SECONDS = 180 * 24 * 60 * 60
FOR_TEMPLATES = {
    "prose": prose,
    "draw_field": draw_field,
    "draw_figure": draw_figure,
    "hint_id": hint_id,
    "fingerprint": fingerprint,
    "is_experiment": lambda figure: isinstance(figure, Experiment),
    "is_reveal": lambda item: isinstance(item, Reveal),
    "TAKEAWAY": TAKEAWAY,
    "TEXT": TextForm(),
    "KNOB": KNOB,
}


class Pages:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.routes = [
            Route("/", self.course_map),
            Route("/glossary", self.glossary),
            Route("/join/{token}", self.join),
            Route("/lessons/{lesson}", self.resume),
            Route("/lessons/{lesson}/{stage}", self.lesson, methods=["GET", "POST"]),
            Route("/lessons/{lesson}/{stage}/{exercise}", self.lesson, methods=["GET", "POST"]),
        ]

    async def join(self, request: Request) -> Response:
        """Moves the token into a cookie, and out of the address bar."""
        site, token = self.site, request.path_params["token"]
        site.admit(token)
        response = RedirectResponse("/", 303)
        response.set_cookie(site.cookie, token, COOKIE_SECONDS, secure=site.secure, httponly=True)
        return response

    async def course_map(self, request: Request) -> Response:
        learner, title = self._learner(request), self.site.learners.title
        if overviews := await asyncio.to_thread(learner.overviews):
            values = {"title": title, "overviews": overviews, "counted": counted, "marks": marks}
            return await asyncio.to_thread(html, "web/class.html", 200, **values)
        entries = await self.site.sources.course_map(learner)
        return html(
            "web/map.html", title=title, entries=entries, practice=self.site.learners.practice
        )

    async def glossary(self, request: Request) -> Response:
        terms = glossary_of(self._learner(request))
        return html("web/glossary.html", terms=terms, prose=prose, NO_GLOSSARY=NO_GLOSSARY)

    async def resume(self, request: Request) -> Response:
        lesson = self.site.open(self._learner(request), request.path_params["lesson"])
        page = await lesson.use(lambda source: source.view())
        return RedirectResponse(address(page, page.place), 303)

    async def lesson(self, request: Request) -> Response:
        learner, id = self._learner(request), request.path_params["lesson"]
        return await respond(request, partial(self.site.open, learner, id))

    def _learner(self, request: Request) -> Learner:
        return self.site.admit(request.cookies.get(self.site.cookie, ""))


async def respond(request: Request, open_on: Callable[[str | None], OpenLesson]) -> Response:
    """Show a place, or take what was posted to it. `open_on` is given the page's variant."""
    place = place_in(request.path_params) or Place()
    if request.method != "POST":
        return await _show(open_on(request.query_params.get("variant")), place, request)
    body = (await read_body(request)).decode(errors="replace")
    posted = dict(parse_qsl(body, keep_blank_values=True))
    lesson = open_on(posted.get("variant", ""))
    if "again" in posted:
        with suppress(Refused):  # The second of a double click.
            await lesson.go_again()
        return _send_on("/".join(request.url.path.split("/")[:3]), posted)
    return await lesson.use(lambda source: _take(source, place, posted))


def address(page: Page, place: Place) -> str:
    start = f"/{'practice' if page.practice else 'lessons'}/{page.lesson}/{place.stage}"
    return start + (f"/{place.exercise}" if place.exercise else "")


def _home(page: Page) -> str:
    return "/practice" if page.practice else "/"


async def _show(lesson: OpenLesson, place: Place, request: Request) -> Response:
    """The query may `run` an experiment of the page, or `download` one of its files."""

    def visit(source: Source) -> Page:
        page = source.view(place)
        if page.place == place != source.view().place:
            with suppress(Refused):
                source.send(page.visit)
        return page

    page, query = await lesson.use(visit), request.query_params
    if page.place != place:
        return RedirectResponse(address(page, page.place), 303)
    if name := query.get("download"):
        return _download(page, name)
    if not (ran := query.get("run")):
        return _draw(page)
    figures = await lesson.run(place, ran, settings := settings_in(query), request.is_disconnected)
    return await asyncio.to_thread(_draw, page, ran=ran, settings=settings, results=figures)


def _download(page: Page, name: str) -> Response:
    for file in page.body.downloads if isinstance(page.body, Work) else ():
        if file.name == name:
            headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
            return Response(file.content, headers=headers, media_type=file.media_type)
    raise HTTPException(404, "This page has no such file.")


def _take(source: Source, place: Place, posted: Posted) -> Response:
    page = source.view(place)
    try:
        for action in actions_in(page, posted):
            source.send(action)
    except Refused as refusal:
        return _draw(source.view(place), 409, notice=str(refusal), typed=typed_in(page, posted))
    following = _following(page, posted)
    stays = not posted.keys() & {"restart", "predict", "go"}
    if "shown" in posted and stays and page.place == place:
        return _draw(source.view(place), kept=posted["shown"].split())
    return _send_on(following, posted)


def _send_on(following: str, posted: Posted) -> Response:
    return RedirectResponse(following, 204 if "shown" in posted else 303)


def _following(page: Page, posted: Posted) -> str:
    """The address to show after a post."""
    if "restart" in posted:
        return address(page, Place())
    if "predict" in posted:
        return address(page, Place("work"))
    if "go" in posted:
        stage, _, exercise = posted["go"].partition("/")
        place = place_in({"stage": stage, "exercise": exercise} if stage else {})
        return address(page, place) if place else _home(page)
    query = {}
    if ran := posted.get("run") or posted.get("ran"):
        knobs = (name for name in posted if name.startswith(f"{ran}:{KNOB}"))
        query = {"run": ran} | {name.removeprefix(f"{ran}:"): posted[name] for name in knobs}
    moved = (name.removeprefix(MOVE) for name in posted if name.startswith(MOVE))
    task = posted.get("check", next(moved, TAKEAWAY))
    target = posted.get("hint") or posted.get("run") or f"item-{task}"
    return f"{address(page, page.place)}?{urlencode(query)}".rstrip("?") + f"#{target}"


def _draw(page: Page, status: int = 200, **more: object) -> Response:
    values = {"notice": "", "typed": {}, "ran": "", "drawn": set(), "kept": (), **more}
    ids: dict[int, str] = {}  # By identity, as a figure stands beside each of its tasks.
    return html(
        f"web/{type(page.body).__name__.lower()}.html",
        status,
        page=page,
        body=page.body,
        home=_home(page),
        figure_id=lambda each: ids.get(id(each)) or ids.setdefault(id(each), figure_id(each)),
        link=lambda *place: address(page, Place(*place)),
        **FOR_TEMPLATES,
        **values,
    )


def html(template: str, status: int = 200, **values: object) -> Response:
    return HTMLResponse(render(template, STATIC=STATIC, **values), status)
