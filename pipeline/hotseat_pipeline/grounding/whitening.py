"""Making looks comparable: what is rare in a game counts, and what is common does not."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from hotseat_pipeline.screen.looks import LOOK_SIZE

_FLOOR = 0.05  # of the mean variance, so that noise is not blown up


class Whitening(nn.Module):
    mean: Tensor
    matrix: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(LOOK_SIZE))
        self.register_buffer("matrix", torch.eye(LOOK_SIZE))

    def fit(self, looks: Tensor) -> None:
        variances, directions = torch.linalg.eigh(torch.cov(looks.float().T, correction=0))
        self.mean = looks.float().mean(dim=0)
        self.matrix = (
            directions / (variances.clamp(min=0) + _FLOOR * variances.mean() + 1e-6).sqrt()
        )

    def forward(self, looks: Tensor) -> Tensor:
        return functional.normalize((looks.float() - self.mean) @ self.matrix, dim=-1)
