"""Listening, and running the application."""

import socket
from contextlib import suppress

import uvicorn

from dudo._web import jobs
from dudo._web.app import create_app
from dudo.games._internal import DudoError, Rules

MOST_CONNECTIONS = 100


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        jobs.closing.set()  # or else it would wait for them
        await super().shutdown(sockets)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        raise DudoError(f"cannot listen on {host}:{port} ({error}): try another --port") from error
    # asyncio sets this only on sockets of its own making. Without it, each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(listener: socket.socket, rules: Rules, sides: int, hosts: list[str]) -> None:
    app = create_app(rules, sides, hosts)
    config = uvicorn.Config(app, log_level="warning", limit_concurrency=MOST_CONNECTIONS)
    with suppress(KeyboardInterrupt):
        _Server(config).run([listener])
