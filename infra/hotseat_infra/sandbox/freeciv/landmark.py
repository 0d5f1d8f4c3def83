"""Where a tile is on the screen. The client does not say, and the map can scroll."""

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import ImageGrab

from hotseat_pipeline.core.geometry import Box, Point, centre

_HALF_WIDTH, _HALF_HEIGHT = 100, 70  # the tile and its neighbours
_LEAST_LIKENESS = 0.7
_TILE_HALF_WIDTH, _TILE_HALF_HEIGHT = 20, 27  # a rectangle that fits inside the hexagon


class Landmark:
    """The tile that the map is centred on now, found again later by its surroundings."""

    def __init__(self, display: str, map_box: Box) -> None:
        self._display = display
        self._last_seen = centre(map_box)
        self._patch = self._grab_around(self._last_seen)

    def find(self, map_box: Box) -> Box | None:
        """The area in which a click lands on the tile, if it is in view."""
        if _best_match(self._grab_around(self._last_seen), self._patch) is None:
            if (corner := _best_match(self._grab(map_box), self._patch)) is None:
                return None
            self._last_seen = (
                map_box[0] + corner[0] + _HALF_WIDTH,
                map_box[1] + corner[1] + _HALF_HEIGHT,
            )
        return _box(self._last_seen, _TILE_HALF_WIDTH, _TILE_HALF_HEIGHT)

    def _grab_around(self, point: Point) -> NDArray[np.uint8]:
        return self._grab(_box(point, _HALF_WIDTH, _HALF_HEIGHT))

    def _grab(self, box: Box) -> NDArray[np.uint8]:
        return np.asarray(ImageGrab.grab(box, xdisplay=self._display).convert("L"))


def _box(middle: Point, half_width: int, half_height: int) -> Box:
    x, y = middle
    return x - half_width, y - half_height, x + half_width, y + half_height


def _best_match(image: NDArray[np.uint8], patch: NDArray[np.uint8]) -> Point | None:
    _, likeness, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(image, patch, cv2.TM_CCOEFF_NORMED))
    return (x, y) if likeness >= _LEAST_LIKENESS else None
