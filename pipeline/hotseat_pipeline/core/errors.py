"""The errors that a user can do something about."""

from collections.abc import Sequence
from typing import Any, Protocol


class HotseatError(Exception):
    """Its message is one line that names the cause and says what to do."""


class NotFoundError(HotseatError):
    """A named thing (game, version, frame, review) does not exist."""


class ConflictError(HotseatError):
    """Someone else got there first."""


class UnreachableError(HotseatError):
    """The cluster does not answer. Trying again later may work."""


class ClusterFaultError(HotseatError):
    """The cluster failed over a request that was in order."""


class WrongTokenError(HotseatError):
    """The cluster does not know the token."""


class _Invalid(Protocol):
    def errors(self) -> Sequence[Any]: ...


def describe_invalid(error: _Invalid) -> str:
    """The first fault that pydantic found, as `field: reason`."""
    fault = error.errors()[0]
    field = ".".join(str(part) for part in fault["loc"] if part not in ("body", "query"))
    reason = fault["msg"].removeprefix("Value error, ")
    return f"{field}: {reason}" if field else reason
