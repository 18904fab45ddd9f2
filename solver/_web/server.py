"""Listening, and running the application."""

import socket
from contextlib import suppress

import uvicorn

from dudo._web.app import create_app
from dudo.games._internal import DudoError, Rules

MOST_CONNECTIONS = 100


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        raise DudoError(f"cannot listen on {host}:{port} ({error}): try another --port") from error


def run(listener: socket.socket, rules: Rules, sides: int, hosts: list[str]) -> None:
    app = create_app(rules, sides, hosts)
    config = uvicorn.Config(
        app, log_level="warning", limit_concurrency=MOST_CONNECTIONS, timeout_graceful_shutdown=1
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
