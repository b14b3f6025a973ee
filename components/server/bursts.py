"""Send a quick run's messages together, since the browser redraws the whole page for each batch."""

import asyncio
from collections import deque
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from prognostica.components.server.internals import asks_for_a_run, ends_a_run

PATIENCE_SECONDS = 0.15
"""A run that takes longer is sent as it goes, so that its progress shows."""


class Bursts:
    """Middleware around each tab's connection."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Pass one request or connection on."""
        if scope["type"] != "websocket":
            await self.app(scope, receive, send)
            return
        connection = _Connection(receive, send)
        try:
            await self.app(scope, connection.receive, connection.send)
        finally:
            connection.stop_holding()


class _Connection:
    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._held: deque[Message] = deque()
        self._timer: asyncio.Task[None] | None = None
        self._sending = asyncio.Lock()

    async def receive(self) -> Message:
        message = await self._receive()
        if not self._timer and asks_for_a_run(message.get("bytes") or b""):
            self._timer = asyncio.create_task(self._lose_patience())
        return message

    async def send(self, message: Message) -> None:
        self._held.append(message)
        if not self._timer or not message.get("bytes") or ends_a_run(message["bytes"]):
            self.stop_holding()
            await self._release()

    def stop_holding(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    async def _lose_patience(self) -> None:
        await asyncio.sleep(PATIENCE_SECONDS)
        self._timer = None
        # Streamlit learns of a lost connection when it next listens.
        with suppress(OSError, RuntimeError):
            await self._release()

    async def _release(self) -> None:
        async with self._sending:
            while self._held:
                await self._send(self._held.popleft())
