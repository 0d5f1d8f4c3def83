"""A frame on the wire: its lossless difference from a base frame that the other side has."""

import numpy as np
import zstandard
from pydantic import Field, PositiveInt

from hotseat_pipeline.core.errors import HotseatError
from hotseat_pipeline.core.frames import MAX_PIXELS, Frame, check_size
from hotseat_pipeline.core.records import FrameId, Record

_BAND_ROWS = 32


class FrameChange(Record):
    size: tuple[PositiveInt, PositiveInt]
    base: FrameId | None = Field(description="Null for a whole frame.")
    bands: tuple[int, ...] = Field(description="Which bands of 32 rows the payload holds.")
    payload_bytes: int = Field(ge=0, le=MAX_PIXELS * 4)


def _band(index: int) -> slice:
    return slice(index * _BAND_ROWS, (index + 1) * _BAND_ROWS)


def describe_change(frame: Frame, base: Frame | None) -> tuple[FrameChange, bytes]:
    if base is not None and base.size != frame.size:
        base = None
    # Unchanged pixels XOR to zero, which compresses to almost nothing.
    difference = frame.pixels if base is None else frame.pixels ^ base.pixels
    band_count = -(-frame.size[1] // _BAND_ROWS)
    bands = tuple(index for index in range(band_count) if difference[_band(index)].max())
    payload = zstandard.compress(b"".join(difference[_band(index)].data for index in bands), 1)
    change = FrameChange(
        size=frame.size, base=base.id if base else None, bands=bands, payload_bytes=len(payload)
    )
    return change, payload


def apply_change(change: FrameChange, payload: bytes, base: Frame | None) -> Frame:
    check_size(change.size, "The frame")
    width, height = change.size
    pixels = base.pixels.copy() if base and change.base else np.zeros((height, width, 3), np.uint8)
    try:
        with zstandard.ZstdDecompressor().stream_reader(payload) as stream:
            for index in change.bands:
                rows = pixels[_band(index)]
                rows ^= np.frombuffer(stream.read(rows.size), np.uint8).reshape(rows.shape)
    except (zstandard.ZstdError, ValueError) as error:
        raise HotseatError("The frame's pixels do not match their description.") from error
    return Frame(pixels)
