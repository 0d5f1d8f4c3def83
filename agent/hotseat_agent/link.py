"""The agent's link to the cluster: one socket for steps, and HTTP for asking a person."""

from contextlib import ExitStack, suppress

from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from hotseat_pipeline.core.changes import describe_change
from hotseat_pipeline.core.connection import CHUNK_BYTES, Connection, StepReply, StepRequest
from hotseat_pipeline.core.errors import HotseatError
from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.profile import Profile
from hotseat_pipeline.core.records import Correction, Proposal, Review, Situation

_REPLY_TIMEOUT_S = 120


class Link:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._socket: ClientConnection | None = None
        self._open = ExitStack()
        self._base: Frame | None = None

    def check(self) -> None:
        self._connection.send("GET", "/health")

    def introduce(self, profile: Profile) -> None:
        self._connection.send("POST", "/profiles", profile)

    def propose(self, situation: Situation, frame: Frame) -> Proposal:
        try:
            reply = self._exchange(situation, frame, self._base)
            if reply.needs_whole_frame:
                reply = self._exchange(situation, frame, None)
        except (OSError, WebSocketException) as error:
            self.close()
            self.check()  # names the cause, if it is the token
            raise self._connection.unreachable() from error
        if reply.proposal is None:
            raise HotseatError(reply.error)
        self._base = frame
        return reply.proposal

    def _exchange(self, situation: Situation, frame: Frame, base: Frame | None) -> StepReply:
        if self._socket is None:
            opening = connect(
                self._connection.url.replace("http", "ws", 1) + "/api/play",
                additional_headers=self._connection.headers,
                compression=None,
                proxy=None,
            )
            self._socket = self._open.enter_context(opening)
        change, payload = describe_change(frame, base)
        self._socket.send(StepRequest(situation=situation, change=change).model_dump_json())
        for start in range(0, len(payload), CHUNK_BYTES):
            self._socket.send(payload[start : start + CHUNK_BYTES])
        return StepReply.model_validate_json(self._socket.recv(_REPLY_TIMEOUT_S))

    def ask(self, review: Review, wait_s: float) -> Correction | None:
        """Put the question, or keep it open, and wait that long for its answer."""
        answer = self._connection.call("POST", f"/reviews?wait_s={wait_s}", review)
        return Correction.model_validate(answer) if answer else None

    def withdraw(self, review: Review) -> None:
        with suppress(HotseatError):
            self._connection.send("DELETE", f"/reviews/{review.id}")

    def close(self) -> None:
        self._open.close()
        self._socket = self._base = None
