"""Sentence embeddings from the frozen text encoder."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch.nn import functional
from transformers import AutoModel
from transformers.utils import logging

from hotseat_pipeline.core.recent import RecentCache
from hotseat_pipeline.preset import model_folder

Vectors = NDArray[np.float32]
_MAX_TOKENS = 128
_BATCH = 64


class TextEncoder:
    def __init__(self, name: str) -> None:
        folder = model_folder(name)
        logging.disable_progress_bar()
        self.model = AutoModel.from_pretrained(folder).eval().requires_grad_(False)
        self.width: int = self.model.config.hidden_size
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._tokenizer.enable_padding(pad_id=self.model.config.pad_token_id)
        self._cache: RecentCache[Vectors] = RecentCache(50_000)

    def run(self, model: torch.nn.Module, texts: Sequence[str]) -> torch.Tensor:
        """Unit vectors from `model`: the frozen encoder, or a copy that carries an adapter."""
        encodings = self._tokenizer.encode_batch(list(texts))
        ids = torch.tensor([encoding.ids for encoding in encodings])
        mask = torch.tensor([encoding.attention_mask for encoding in encodings])
        states = model(input_ids=ids, attention_mask=mask).last_hidden_state
        return functional.normalize((states * mask[..., None]).sum(dim=1), dim=1)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Frozen, cached unit vectors, one row a text."""
        known = {text: self._cache.get(text) for text in texts}
        # Like lengths go together, so that little is spent on padding.
        missing = sorted((text for text, vector in known.items() if vector is None), key=len)
        for start in range(0, len(missing), _BATCH):
            batch = missing[start : start + _BATCH]
            with torch.inference_mode():
                vectors = self.run(self.model, batch).numpy()
            for text, vector in zip(batch, vectors, strict=True):
                known[text] = self._cache.put(text, vector.copy())
        return np.array([known[text] for text in texts], np.float32).reshape(-1, self.width)
