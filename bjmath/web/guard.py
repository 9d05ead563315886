"""Refuses requests from other sites and those past a limit, and sets every response's headers."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bjmath.web.limits import LARGEST_BODY, LONGEST_QUERY, MOST_REQUESTS, Refusal

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def refusal_response(refusal: Refusal) -> JSONResponse:
    """The cause as JSON, with the parameter at fault where that is known."""
    return JSONResponse({"error": str(refusal), "field": refusal.field}, refusal.status)


class Guard:
    """Wraps the whole application."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._in_progress = app, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _from_elsewhere(scope) or self._past_a_limit(scope)
        respond = refusal_response(refusal) if refusal else self._app
        self._in_progress += 1
        try:
            await respond(scope, receive, send_with_headers)
        finally:
            self._in_progress -= 1

    def _past_a_limit(self, scope: Scope) -> Refusal | None:
        headers = Headers(scope=scope)
        if len(scope["query_string"]) > LONGEST_QUERY:
            return Refusal(f"the query is over {LONGEST_QUERY:,} characters long", status=414)
        if "transfer-encoding" in headers:
            return Refusal("a request with a body must state its Content-Length", status=411)
        if int(headers.get("content-length", 0)) > LARGEST_BODY:
            return Refusal("the file is over 1 MB: send the chart alone", "file", 413)
        if self._in_progress >= MOST_REQUESTS:
            return Refusal(f"{MOST_REQUESTS} requests are in progress: try again", status=429)
        return None


def _from_elsewhere(scope: Scope) -> Refusal | None:
    """Another Host means DNS rebinding, and another Origin a page that is not this one."""
    headers, port = Headers(scope=scope), scope["server"][1]
    host = headers.get("host", "").lower()
    name, _, host_port = host.partition(":")
    if name not in ("127.0.0.1", "localhost") or (host_port or "80") != str(port):
        return Refusal(f"the Host must be 127.0.0.1:{port} or localhost:{port}", status=403)
    # Another site's image or form sends no Origin. Such a site may still link to the page.
    is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
    is_foreign &= scope["path"] != "/"
    if is_foreign or headers.get("origin", f"http://{host}") != f"http://{host}":
        return Refusal("a request from another Origin is refused", status=403)
    return None
