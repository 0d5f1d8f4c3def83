"""Finding a remembered patch of pixels on a frame."""

import cv2
import numpy as np

from hotseat_pipeline.core.frames import Frame, Pixels
from hotseat_pipeline.core.geometry import Box, clip, shift


def likeness(patch: Pixels, other: Pixels) -> float:
    """Correlation from 0 to 1, less a charge for a different overall colour."""
    if patch.shape != other.shape or not patch.size:
        return 0.0
    if np.array_equal(patch, other):
        return 1.0
    if is_flat(patch) or is_flat(other):
        return 0.0
    correlation = float(cv2.matchTemplate(other, patch, cv2.TM_CCOEFF_NORMED)[0, 0])
    tint = np.abs(np.subtract(cv2.mean(patch), cv2.mean(other))).max()
    return max(0.0, correlation - float(tint) / 512)


def is_flat(patch: Pixels) -> bool:
    return not patch.size or float(cv2.meanStdDev(patch)[1].max()) < 4


def find_patch(patch: Pixels, frame: Frame, within: Box, limit: int = 6) -> list[tuple[Box, float]]:
    """The best separate matches inside `within`, each with its likeness."""
    left, top, right, bottom = clip(within, frame.size)
    height, width = patch.shape[:2]
    if right - left < width or bottom - top < height or is_flat(patch):
        return []
    # Grey finds the peaks at a third of the cost; colour then judges them.
    grey_patch = cv2.cvtColor(patch, cv2.COLOR_RGB2GRAY)
    scores = cv2.matchTemplate(frame.grey[top:bottom, left:right], grey_patch, cv2.TM_CCOEFF_NORMED)
    matches = []
    for _ in range(limit):
        _, peak, _, (x, y) = cv2.minMaxLoc(scores)
        if peak <= 0:
            break
        box = shift((0, 0, width, height), left + x, top + y)
        matches.append((box, likeness(patch, frame.crop(box))))
        rows = slice(max(0, y - height // 2), y + height // 2 + 1)
        scores[rows, max(0, x - width // 2) : x + width // 2 + 1] = 0
    return sorted(matches, key=lambda match: -match[1])
