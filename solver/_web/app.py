"""The routes. Each takes its fields in the query, and any longer text as the body of a POST."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from dudo._web import chart, match, review, trainer
from dudo._web.bid_odds import bid_odds
from dudo._web.explore import explore
from dudo._web.fields import Fields, refusal_of
from dudo._web.game import game
from dudo._web.guards import ResolveLimit, SameOriginGuard, read_body
from dudo._web.jobs import Job, streamed
from dudo._web.solving import solve
from dudo._web.views import View
from dudo.games._internal import DudoError, Rules

PAGES = "/", "/play", "/train", "/table", "/review", "/explore", "/odds", "/chart", "/learn"
STATIC = Path(__file__).parent / "static"

# Starlette would ask `mimetypes`, which on Windows reads a registry that may call a script text.
MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


class _Assets(StaticFiles):
    def file_response(self, full_path: Any, *rest: Any, **named: Any) -> Response:
        response = super().file_response(full_path, *rest, **named)
        if media_type := MEDIA_TYPES.get(Path(full_path).suffix):
            response.headers["content-type"] = media_type
        return response


def create_app(rules: Rules, sides: int, hosts: Iterable[str] = ()) -> Starlette:
    """The application. It plays by `rules` unless a page picks others."""
    limited = ResolveLimit()

    def api(method: str, path: str, view: Callable[[Fields], View | Job]) -> Route:
        async def answer(request: Request) -> Response:
            fields = Fields(request.query_params, await read_body(request), rules, sides)
            found = await run_in_threadpool(view, fields)
            return JSONResponse(found) if isinstance(found, dict) else streamed(found)

        return Route(f"/api/{path}", answer, methods=[method])

    routes = [
        *(Route(path, _page) for path in PAGES),
        Mount("/static", _Assets(directory=STATIC)),
        api("GET", "game", game),
        api("GET", "explore", limited(explore)),
        api("GET", "odds", bid_odds),
        api("GET", "trainer/question", limited(trainer.question)),
        api("GET", "trainer/answer", limited(trainer.answer)),
        api("GET", "chart/pocket", chart.pocket),
        api("GET", "chart/full", chart.full_card),
        api("POST", "chart/search", chart.search),
        api("POST", "solve", solve),
        api("POST", "match", match.show),
        api("POST", "match/reply", limited(match.reply)),
        api("POST", "match/advice", limited(match.advice)),
        api("POST", "match/grades", match.grades),
        api("POST", "match/review", match.review),
        api("POST", "record", review.read),
        api("POST", "record/review", review.review),
    ]
    return Starlette(
        routes=routes,
        middleware=[Middleware(SameOriginGuard, hosts=hosts)],
        exception_handlers=dict.fromkeys([DudoError, HTTPException], _explain),
    )


async def _page(request: Request, status: int = 200) -> Response:
    return FileResponse(STATIC / "index.html", status, media_type=MEDIA_TYPES[".html"])


async def _explain(request: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return JSONResponse(refusal_of(error), 400)
    if error.status_code == 404 and not request.url.path.startswith(("/api", "/static")):
        return await _page(request, 404)  # which says so, and links to the pages that exist
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)
