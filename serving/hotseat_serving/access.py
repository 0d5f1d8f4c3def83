"""Who may call what, and how much they may send."""

import hmac

from fastapi import Depends, HTTPException
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hotseat_pipeline.core.local_cluster import Tokens
from hotseat_serving.faults import report_fault

MAX_BODY_BYTES = 128 << 20
_HEADERS = {
    "X-Hotseat": "1",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob:; frame-ancestors 'none'",
}


class Doorkeeper:
    """Turns away a call to `/api` without a token before any of its body is read."""

    def __init__(self, app: ASGIApp, tokens: Tokens) -> None:
        self._app = app
        self._roles = {"person": tokens.person, "agent": tokens.agent}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        scope["role"] = self._role(headers.get("authorization", ""))
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:
                raise HTTPException(413, f"A request may hold {MAX_BODY_BYTES >> 20} MiB at most.")
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["role"] or not scope["path"].startswith("/api"):
            try:
                return await self._app(scope, receive_within_limit, send_with_headers)
            except Exception as error:
                if scope["type"] == "websocket":
                    raise
                failure = JSONResponse({"detail": report_fault(error)}, 500)
                return await failure(scope, receive, send_with_headers)
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        refusal = {"detail": "This needs a token. `hotseat status` prints a link that has it."}
        return await JSONResponse(refusal, 401)(scope, receive, send_with_headers)

    def _role(self, authorization: str) -> str | None:
        for role, token in self._roles.items():
            if hmac.compare_digest(authorization.encode(), f"Bearer {token}".encode()):
                return role
        return None


async def _require_person(connection: HTTPConnection) -> None:
    if connection.scope["role"] != "person":
        raise HTTPException(403, "An agent's token cannot do this. Use the person's token.")


PERSON_ONLY = [Depends(_require_person)]
