"""Who may open a session, and what happens when its tab closes."""

from ipaddress import ip_address
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from prognostica.components.server import internals

# A browser closes with this code when a tab is closed or reloaded, but not when the network fails.
_GOING_AWAY = 1001
_REFUSED = 1008


class Gate:
    """Middleware around the whole dashboard."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass one request or connection on."""
        if scope["type"] == "websocket":
            await self._connect(scope, receive, send)
        elif scope["type"] == "http" and "/media/" in scope["path"]:
            await self._download(scope, receive, send)
        else:
            await self.app(scope, receive, send)

    async def _connect(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        # Where hosts are listed, Streamlit checks them itself.
        if not (st.get_option("server.allowedHosts") or _is_our_address(headers)):
            await send({"type": "websocket.close", "code": _REFUSED})
            return

        async def watch() -> Message:
            message = await receive()
            if message["type"] == "websocket.disconnect" and message.get("code") == _GOING_AWAY:
                internals.close_session(headers["sec-websocket-key"])
            return message

        await self.app(scope, watch, send)

    async def _download(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def uncached(message: Message) -> None:
            if message["type"] == "http.response.start" and "/static/" not in scope["path"]:
                MutableHeaders(scope=message)["Cache-Control"] = "no-store"
            await send(message)

        await self.app(scope, receive, uncached)


def _is_our_address(headers: Headers) -> bool:
    """Whether the page is ours, and not a site that has pointed its own name at this machine.

    No site owns `localhost` or a bare IP address, and none can pass for a proxy that has TLS.
    """
    host = headers.get("host", "")
    if headers.get("origin") == f"https://{host}":
        return True
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or bool(ip_address(name))
    except ValueError:
        return False
