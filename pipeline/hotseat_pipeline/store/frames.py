"""Frames on disk, as PNG files named by their pixels."""

from pathlib import Path

from hotseat_pipeline.core.errors import NotFoundError
from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.home import write_whole
from hotseat_pipeline.core.recent import RecentCache


class FrameFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._decoded: RecentCache[Frame] = RecentCache(8)

    def _place(self, frame_id: str) -> Path:
        return self._folder / frame_id[:2] / f"{frame_id}.png"

    def put(self, frame: Frame) -> None:
        if not self._place(frame.id).exists():
            write_whole(self._place(frame.id), frame.png)
        self._decoded.put(frame.id, frame)

    def has(self, frame_id: str) -> bool:
        return self._place(frame_id).exists()

    def path(self, frame_id: str) -> Path:
        if not self.has(frame_id):
            raise NotFoundError(f"Frame {frame_id} is not in the store. Upload it first.")
        return self._place(frame_id)

    def get(self, frame_id: str) -> Frame:
        return self._decoded.fetch(frame_id, lambda: Frame.read(self.path(frame_id)))
