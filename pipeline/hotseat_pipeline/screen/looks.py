"""What each small cell of a frame looks like, for icons and sprites that have no text."""

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.torch import load_file
from torch.nn import functional
from torchvision.models import resnet18

from hotseat_pipeline.core.frames import Pixels
from hotseat_pipeline.preset import model_folder
from hotseat_pipeline.screen.tiles import TiledModel

CELL = 8  # pixels a side
LOOK_SIZE = 256
Looks = NDArray[np.float16]  # rows x columns x LOOK_SIZE
_IMAGENET_MEAN = torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1) * 255
_IMAGENET_STD = torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1) * 255


class LookReader:
    """The early stages of a ResNet, on the frame at half size."""

    def __init__(self, model: str) -> None:
        with torch.device("meta"):
            net = resnet18()
        net.load_state_dict(load_file(model_folder(model) / "model.safetensors"), assign=True)
        self._stem = torch.nn.Sequential(net.conv1, net.bn1, net.relu, net.maxpool)
        self._stages = torch.nn.ModuleList([net.layer1, net.layer2])
        for part in self._stem, self._stages:
            part.eval().to(memory_format=torch.channels_last)
        self._tiled = TiledModel(self.read_patch, stride=CELL, margin=32, cached_tiles=240)

    def read(self, pixels: Pixels) -> Looks:
        return np.asarray(self._tiled(pixels), np.float16)

    @torch.inference_mode()
    def read_patch(self, pixels: Pixels) -> Looks:
        """Uncached, for a patch whose sides are multiples of 16."""
        half = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        image = (torch.from_numpy(half).permute(2, 0, 1) - _IMAGENET_MEAN) / _IMAGENET_STD
        colours = self._stem(image[None])
        details = self._stages[0](colours)
        shapes = functional.interpolate(self._stages[1](details), scale_factor=2, mode="bilinear")
        return torch.cat([colours, details, shapes], dim=1)[0].permute(1, 2, 0).half().numpy()


def cell_centres(looks: Looks) -> NDArray[np.int64]:
    """The (x, y) of every cell, in the order of `looks.reshape(-1, LOOK_SIZE)`."""
    rows, columns = np.indices(looks.shape[:2]).reshape(2, -1)
    return np.stack([columns, rows], axis=1) * CELL + CELL // 2
