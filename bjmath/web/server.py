"""Runs the application on uvicorn, on a socket that only this computer can reach."""

import os
import socket

import uvicorn

from bjmath.model.errors import InputError, whole_number
from bjmath.web.app import application

_LOOPBACK = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """A socket that already takes connections, so that a browser can be opened at once."""
    port = whole_number(port, "the port", 0, 65_535)
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InputError(f"cannot listen on port {port} ({cause}): give another --port") from None
    # Connections inherit this. Without it, each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    """The page's address."""
    return f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"


def server() -> uvicorn.Server:
    """A server that is quiet unless something fails, and does not wait for long work to stop."""
    config = uvicorn.Config(
        application(),
        log_level="warning",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=1,
    )
    return uvicorn.Server(config)
