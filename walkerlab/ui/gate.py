"""The one check on a shared server. Every page, click, upload and file passes through it."""

import asyncio
import os
from functools import cache
from pathlib import Path
from urllib.parse import parse_qs

import jinja2
import streamlit as st
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from walkerlab.classroom import Door, is_loopback, new_token, server_addresses
from walkerlab.errors import LabError
from walkerlab.runs.names import MAX_NAME_LENGTH

COOKIE, COOKIE_DAYS = "walkerlab", 30
WHO = "walkerlab-visitor"  # the header with which an open page asks whose browser it now is
REFUSAL_SECONDS = 1  # which makes guessing slow
MAX_FORM_BYTES = 4000
NOT_ALLOWED = 1008  # the code with which a WebSocket is closed


def is_shared() -> bool:
    return not is_loopback(st.get_option("server.address")) or bool(os.getenv("WALKERLAB_PASSCODE"))


@cache
def door() -> Door:
    return Door()


def announce() -> None:
    if is_shared():
        options = ("address", "port", "baseUrlPath", "sslCertFile")
        addresses = server_addresses(*(st.get_option(f"server.{name}") for name in options))
        lines = [f"  Address:   {address}" for address in addresses]
        print("", *lines, door().notice, "", sep="\n", flush=True)


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_health_check(scope):
            return await self.app(scope, receive, send)
        token = HTTPConnection(scope).cookies.get(COOKIE, "")
        if not is_shared():
            return await self.app(scope, receive, send if token else _giving_a_token(scope, send))
        visitor = door().visitor(token)
        if scope["type"] == "websocket":
            if visitor is None:
                return await send({"type": "websocket.close", "code": NOT_ALLOWED})
            return await self.app(scope, _while_inside(token, receive), send)
        request = Request(scope, receive)
        if WHO in request.headers:
            response = Response(headers={WHO: str(visitor.key) if visitor else ""})
        elif request.headers.get("content-type") == "application/x-www-form-urlencoded":
            response = await _sign_in(request, token)
        elif visitor is None:
            response = _entrance(token)
        else:
            return await self.app(scope, receive, send)
        response.headers["Cache-Control"] = "no-store"
        return await response(scope, receive, send)


def _is_health_check(scope: Scope) -> bool:
    base = st.get_option("server.baseUrlPath").strip("/")
    return bool(scope["path"] == f"/{base}/_stcore/health".replace("//", "/"))


def _while_inside(token: str, receive: Receive) -> Receive:
    """Each click is a message, and none gets through once its visitor has left."""

    async def checked() -> Message:
        message = await receive()
        is_inside = door().visitor(token) is not None
        return message if is_inside else {"type": "websocket.disconnect", "code": NOT_ALLOWED}

    return checked


def _giving_a_token(scope: Scope, send: Send) -> Send:
    """Where there is no door, a token only keeps a browser's seed the same across reloads."""

    async def with_cookie(message: Message) -> None:
        if message["type"] == "http.response.start":
            _keep(new_token(), response := Response(), scope)
            message["headers"] = [*message["headers"], response.raw_headers[-1]]
        await send(message)

    return with_cookie


async def _sign_in(request: Request, token: str) -> Response:
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > MAX_FORM_BYTES:
            return _entrance(token, "That name or passcode is too long.")
    form = {key: values[0] for key, values in parse_qs(body.decode("ascii", "replace")).items()}
    try:
        token = door().admit(token, form.get("code", ""), form.get("name", ""))
    except LabError as error:
        await asyncio.sleep(REFUSAL_SECONDS)
        return _entrance(token, str(error), form.get("name", ""))
    # Relative, so that it holds behind a proxy that changes the host or the path.
    page, query = request.url.path.rpartition("/")[2], request.url.query
    response = RedirectResponse(f"./{page}?{query}".removesuffix("?"), 303)
    _keep(token, response, request.scope)
    return response


def _entrance(token: str, error: str = "", name: str = "") -> Response:
    response = HTMLResponse(_form().render(error=error, name=name, longest=MAX_NAME_LENGTH), 401)
    if door().has_left(token):  # the door forgets that when the server restarts
        response.delete_cookie(COOKIE)
    return response


def _keep(token: str, response: Response, scope: Scope) -> None:
    is_secure = scope["scheme"] == "https"
    response.set_cookie(COOKIE, token, COOKIE_DAYS * 86400, secure=is_secure, httponly=True)


@cache
def _form() -> jinja2.Template:
    source = Path(__file__).with_name("entrance.html.jinja").read_text("utf-8")
    template: jinja2.Template = jinja2.Template(source, autoescape=True)
    return template
