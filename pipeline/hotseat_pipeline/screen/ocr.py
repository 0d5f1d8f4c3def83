"""Reading words and their boxes with the PP-OCR models that rapidocr ships."""

from functools import partial
from importlib.metadata import distribution

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from hotseat_pipeline.core.frames import Frame, Pixels, pixel_key
from hotseat_pipeline.core.geometry import Box, clip, grow, shift
from hotseat_pipeline.core.recent import RecentCache
from hotseat_pipeline.core.template import is_flat
from hotseat_pipeline.screen.tiles import TiledModel
from hotseat_pipeline.screen.words import Phrase, Word

_LINE_HEIGHT = 48  # what the recogniser was trained on
_MAX_LINE_WIDTH = 4096
_TEXT_PIXEL, _TEXT_LINE, _LEGIBLE = 0.3, 0.5, 0.6  # cut-offs on the models' probabilities


def _session(name: str, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Spinning threads would take the cores from torch and the game between calls.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    path = distribution("rapidocr").locate_file(f"rapidocr/models/{name}.onnx")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def _model_input(pixels: Pixels) -> dict[str, NDArray[np.float32]]:
    blob = cv2.dnn.blobFromImage(pixels, 1 / 127.5, mean=(127.5,) * 3, swapRB=True)
    return {"x": np.asarray(blob)}


class TextReader:
    def __init__(self, threads: int) -> None:
        self._detector = _session("PP-OCRv6_det_small", threads)
        self._recogniser = _session("PP-OCRv6_rec_small", threads)
        characters = self._recogniser.get_modelmeta().custom_metadata_map["character"]
        self._alphabet = ["", *characters.rstrip("\n").split("\n"), " "]
        self._text_map = TiledModel(self._detect, stride=1, margin=16, cached_tiles=600)
        self._lines: RecentCache[list[Phrase]] = RecentCache(5000)

    def read(self, frame: Frame) -> list[Phrase]:
        phrases: list[Phrase] = []
        for box in self._line_boxes(frame):
            line = frame.crop(box)
            for phrase in self._lines.fetch(pixel_key(line), partial(self._recognise, line)):
                phrases.append([Word(word.text, shift(word.box, *box[:2])) for word in phrase])
        return phrases

    def _detect(self, tile: Pixels) -> Pixels:
        if is_flat(tile) and np.ptp(tile, axis=(0, 1)).max() < 16:
            return np.zeros(tile.shape[:2], np.uint8)
        probability = self._detector.run(None, _model_input(tile))[0][0, 0]
        return np.asarray(probability * 255, np.uint8)

    def _line_boxes(self, frame: Frame) -> list[Box]:
        probability = np.asarray(self._text_map(frame.pixels), np.uint8)
        mask = (probability > _TEXT_PIXEL * 255).view(np.uint8)
        # The detector sometimes parts a label at a space; `_group` decides that more reliably.
        joined = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((1, 11), np.uint8))
        boxes = []
        for contour in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            x, y, width, height = cv2.boundingRect(contour)
            core = probability[y : y + height, x : x + width]
            if min(width, height) >= 3 and core.mean() >= _TEXT_LINE * 255:
                # The detector marks a shrunken core of each line.
                margin = round(1.5 * width * height / (2 * (width + height)))
                boxes.append(clip(grow((x, y, x + width, y + height), margin), frame.size))
        return sorted(boxes, key=lambda box: (box[1], box[0]))

    def _recognise(self, line: Pixels) -> list[Phrase]:
        height, width = line.shape[:2]
        scaled_width = min(max(16, round(width * _LINE_HEIGHT / height)), _MAX_LINE_WIDTH)
        scaled = np.asarray(cv2.resize(line, (scaled_width, _LINE_HEIGHT)), np.uint8)
        columns = self._recogniser.run(None, _model_input(scaled))[0][0]
        best = columns.argmax(axis=1)
        starts = np.flatnonzero((best != 0) & (best != np.append(0, best[:-1])))
        if not len(starts) or columns[starts, best[starts]].mean() < _LEGIBLE:
            return []
        column_width = width / len(columns)
        characters = [(self._alphabet[best[at]], (at + 0.5) * column_width) for at in starts]
        return _group(characters, line)


def _group(characters: list[tuple[str, float]], line: Pixels) -> list[Phrase]:
    """Characters, each with its x, into words at spaces and into phrases at wide gaps."""
    height, width = line.shape[:2]
    contrast = np.ptp(line[height // 5 : height - height // 5], axis=0).max(axis=1)
    blank = contrast < 0.3 * contrast.max()
    places = [x for character, x in characters if character != " "]
    pitch = float(np.median(np.diff(places))) if len(places) > 2 else height / 2
    phrases: list[list[list[tuple[str, float]]]] = []
    previous_x, spaced = 0.0, False
    for character, x in characters:
        if character == " ":
            spaced = True
            continue
        empty_columns = blank[int(previous_x) : int(x)].sum()
        if not phrases or empty_columns > (0.5 if spaced else 0.8) * height:
            phrases.append([[]])
        elif spaced:
            phrases[-1].append([])
        phrases[-1][-1].append((character, x))
        previous_x, spaced = x, False

    def word(letters: list[tuple[str, float]]) -> Word:
        left, right = letters[0][1] - 0.6 * pitch, letters[-1][1] + 0.6 * pitch
        box = clip((round(left), 0, round(right), height), (width, height))
        return Word("".join(character for character, _ in letters), box)

    return [[word(letters) for letters in phrase] for phrase in phrases]
