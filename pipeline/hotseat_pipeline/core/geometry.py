"""Points and boxes, in pixels of the frame unless a name says otherwise."""

from collections.abc import Iterable

Point = tuple[int, int]
Box = tuple[int, int, int, int]  # left, top, right, bottom
Size = tuple[int, int]  # width, height


def centre(box: Box) -> Point:
    return (box[0] + box[2]) // 2, (box[1] + box[3]) // 2


def contains(box: Box, point: Point) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]


def around(point: Point, radius: int) -> Box:
    return grow((*point, *point), radius)


def grow(box: Box, margin: int) -> Box:
    return box[0] - margin, box[1] - margin, box[2] + margin, box[3] + margin


def shift(box: Box, dx: int, dy: int) -> Box:
    return box[0] + dx, box[1] + dy, box[2] + dx, box[3] + dy


def clip(box: Box, size: Size) -> Box:
    """The part of `box` inside a frame of `size`; it may be empty."""
    left, right = (min(max(x, 0), size[0]) for x in box[::2])
    top, bottom = (min(max(y, 0), size[1]) for y in box[1::2])
    return left, top, right, bottom


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])
