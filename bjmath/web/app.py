"""The routes: /api for programs, /view for the page, and the page's own files."""

import asyncio
import inspect
import mimetypes
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from bjmath.files.export import to_json
from bjmath.model.counter.options import CounterOptions
from bjmath.model.errors import InputError, quoted
from bjmath.model.hooks import files_refused
from bjmath.web import views
from bjmath.web.api import QUESTIONS
from bjmath.web.games import game_of
from bjmath.web.guard import Guard, refusal_response
from bjmath.web.jobs import ASKER, Unfinished
from bjmath.web.limits import Refusal
from bjmath.web.query import Query, parameter_of
from bjmath.web.tables import csv_of


def application() -> ASGIApp:
    """The whole site."""
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say text/plain.
    routes = [
        *(_route(f"/api/{name}", _api, each) for name, each in QUESTIONS.items()),
        *(_route(f"/view/{name}", _view, each) for name, each in views.VIEWS.items()),
        Route("/api/{name:path}", _no_such_question, methods=["GET", "POST"]),
        Route("/palette.css", lambda _: Response(views.palette_css(), media_type="text/css")),
        Mount("/", StaticFiles(packages=[("bjmath.web", "static")], html=True)),
    ]
    handlers = dict.fromkeys([Refusal, InputError, HTTPException, ClientDisconnect], _refused)
    return Guard(Starlette(routes=routes, exception_handlers=handlers))


def _route(path: str, respond: Callable, function: Callable) -> Route:
    method = "POST" if "body" in inspect.signature(function).parameters else "GET"
    return Route(path, partial(respond, function), methods=[method])


async def _api(question: Callable, request: Request) -> Response:
    """A program waits for long work, which stops if it hangs up."""
    body = await request.body()
    while not await request.is_disconnected():
        try:
            return await run_in_threadpool(_api_response, question, request, body)
        except Unfinished:
            await asyncio.sleep(0.05)
    raise ClientDisconnect


def _api_response(question: Callable, request: Request, body: bytes) -> Response:
    query = Query(request.query_params.multi_items())
    wants_csv = _wants_csv(**query.arguments_for(_wants_csv))
    results = _answer(question, query, body)
    if wants_csv:
        return Response(csv_of(*results), media_type="text/csv")
    return Response(to_json(results), media_type="application/json")


def _wants_csv(*, format: Literal["json", "csv"] = "json") -> bool:
    return format == "csv"


async def _view(view: Callable, request: Request) -> Response:
    """The page is told how far long work has come, and asks again."""
    query = Query(request.query_params.multi_items())
    ASKER.set(request.headers.get("asker", ""))
    try:
        return JSONResponse(await run_in_threadpool(_answer, view, query, await request.body()))
    except Unfinished as unfinished:
        return JSONResponse({"progress": unfinished.share}, 202)


def _answer(function: Callable, query: Query, body: bytes) -> Any:
    signature = inspect.signature(function)
    arguments = query.arguments_for(function)
    described = query.arguments_for(game_of) if "game" in signature.parameters else None
    if "options" in signature.parameters:
        arguments["options"] = CounterOptions(**query.arguments_for(CounterOptions))
    query.refuse_the_rest()
    if "body" in signature.parameters:
        arguments["body"] = body
    with files_refused():
        if described is not None:
            arguments["game"] = game_of(**described)
        return function(**arguments)


def _no_such_question(request: Request) -> Response:
    name = request.path_params["name"]
    if name in QUESTIONS:
        raise Refusal(f"/api/{name} does not take {request.method}", status=405)
    raise Refusal(f"{quoted(name)} is not a question: use {', '.join(QUESTIONS)}", status=404)


def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, InputError):
        # What names no argument is a fault of the game, such as a shoe that runs out.
        field = error.field or ("shoe" if "shoe" in request.query_params else "rules")
        error = Refusal(str(error), parameter_of(field))
    if isinstance(error, HTTPException):
        error = Refusal(error.detail, status=error.status_code)
    return refusal_response(error if isinstance(error, Refusal) else Refusal("the client left"))
