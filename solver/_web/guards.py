"""What the server refuses, and how much it takes on."""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from dudo._advice.resolve import NotResolvedError, Resolver, recall, resolve
from dudo._web.fields import Fields
from dudo._web.views import View
from dudo.games._internal import quoted

MOST_QUERY_BYTES = 4096
MOST_BODY_BYTES = 1_000_000
MOST_RESOLVES = 2
LOOPBACK = ("localhost", "127.0.0.1", "::1")

_BUSY = "the solver is busy with other positions: try again shortly"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


class SameOriginGuard:
    """Checks Host and Origin, so that other sites cannot use the server through a browser."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self._app, self._hosts = app, {host.lower() for host in (*LOOPBACK, *hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = self._objection(scope) if scope["type"] == "http" else None
        await (objection or self._app)(scope, receive, send_with_headers)

    def _objection(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if _name_in(host) not in self._hosts:
            status, cause = 400, f"the host {quoted(host)} is foreign: see --allow-host"
        elif origin and origin.partition("://")[2] != host:
            status, cause = 400, f"requests from {quoted(origin)} are refused"
        elif len(scope["query_string"]) > MOST_QUERY_BYTES:
            status, cause = 414, f"the query is over {MOST_QUERY_BYTES} bytes"
        else:
            return None
        return JSONResponse({"error": cause}, status)


def _name_in(host: str) -> str | None:
    try:
        return None if set(host) & set("@/?#") else urlsplit(f"//{host}").hostname
    except ValueError:
        return None


async def read_body(request: Request) -> bytes:
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MOST_BODY_BYTES:
                raise HTTPException(413, f"that is over the limit of {MOST_BODY_BYTES:,} bytes")
    except ClientDisconnect:
        raise HTTPException(400, "the request was cut short") from None
    return bytes(body)


class ResolveLimit:
    """Runs the views that may need a re-solve, and lets only `MOST_RESOLVES` solve at once.

    A further request is refused rather than queued, so that no thread is left waiting.
    """

    def __init__(self) -> None:
        self._free = threading.BoundedSemaphore(MOST_RESOLVES)

    def __call__(self, view: Callable[[Fields, Resolver], View]) -> Callable[[Fields], View]:
        """`view` may be called twice, so it must change nothing before it uses its resolver."""

        def limited(fields: Fields) -> View:
            with suppress(NotResolvedError):
                return view(fields, recall)
            if not self._free.acquire(blocking=False):
                raise HTTPException(503, _BUSY, {"Retry-After": "1"})
            try:
                return view(fields, resolve)
            finally:
                self._free.release()

        return limited
