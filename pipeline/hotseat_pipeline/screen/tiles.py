"""Running a convolutional model over a frame, tile by tile.

A tile's result depends on its own pixels alone, so a cached answer equals a fresh one. Small
tiles also stay in the processor's cache, and keep small fonts at their own size on any frame.
"""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
from numpy.typing import NDArray

from hotseat_pipeline.core.frames import Pixels, pixel_key
from hotseat_pipeline.core.recent import RecentCache

TILE_WIDTH, TILE_HEIGHT = 320, 256
Map = NDArray[np.generic]


class TiledModel:
    def __init__(
        self, model: Callable[[Pixels], Map], stride: int, margin: int, cached_tiles: int
    ) -> None:
        """`model` gives one value for each `stride` pixels; it sees `margin` beyond a tile."""
        self._model = model
        self._stride = stride
        self._margin = margin
        self._cache: RecentCache[Map] = RecentCache(cached_tiles)

    def __call__(self, pixels: Pixels) -> Map:
        height, width = pixels.shape[:2]
        margin = self._margin
        padding = margin, margin + -height % 32, margin, margin + -width % 32
        padded = np.asarray(cv2.copyMakeBorder(pixels, *padding, cv2.BORDER_REPLICATE), np.uint8)
        rows = []
        for top in range(0, height, TILE_HEIGHT):
            band = padded[top : top + TILE_HEIGHT + 2 * margin]
            tiles = (band[:, x : x + TILE_WIDTH + 2 * margin] for x in range(0, width, TILE_WIDTH))
            maps = [self._cache.fetch(pixel_key(tile), partial(self._run, tile)) for tile in tiles]
            rows.append(np.concatenate(maps, axis=1))
        return np.concatenate(rows)[: -(-height // self._stride), : -(-width // self._stride)]

    def _run(self, tile: Pixels) -> Map:
        trim = self._margin // self._stride
        return self._model(tile)[trim:-trim, trim:-trim].copy()
