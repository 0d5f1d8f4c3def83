"""The agent's socket: a frame's change and a situation in, a proposal out."""

from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect
from fastapi.concurrency import run_in_threadpool
from pydantic import ValidationError

from hotseat_pipeline.core.changes import apply_change
from hotseat_pipeline.core.connection import StepReply, StepRequest
from hotseat_pipeline.core.errors import HotseatError, describe_invalid
from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.engine import Engine
from hotseat_serving.faults import report_fault


class _Session:
    """One agent's last frame, which its next one is a change from."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._frame: Frame | None = None

    def step(self, request: StepRequest, payload: bytes) -> StepReply:
        change = request.change
        base = self._frame and (self._frame.id, self._frame.size)
        if change.base and base != (change.base, change.size):
            return StepReply(needs_whole_frame=True)
        try:
            self._frame = apply_change(change, payload, self._frame)
            if self._frame.id != request.situation.frame:
                raise HotseatError("The frame's pixels do not match its id.")
            return StepReply(proposal=self._engine.propose(request.situation, self._frame))
        except HotseatError as error:
            return StepReply(error=str(error))
        except Exception as error:
            return StepReply(error=report_fault(error))


def play_routes(engine: Engine) -> APIRouter:
    routes = APIRouter()

    @routes.websocket("/play")
    async def play(socket: WebSocket) -> None:
        await socket.accept()
        session = _Session(engine)
        with suppress(WebSocketDisconnect):
            while True:
                try:
                    request = StepRequest.model_validate_json(await socket.receive_text())
                except ValidationError as error:
                    await socket.send_text(
                        StepReply(error=describe_invalid(error)).model_dump_json()
                    )
                    return await socket.close()
                payload = bytearray()
                while len(payload) < request.change.payload_bytes:
                    payload += await socket.receive_bytes()
                reply = await run_in_threadpool(session.step, request, bytes(payload))
                await socket.send_text(reply.model_dump_json())

    return routes
