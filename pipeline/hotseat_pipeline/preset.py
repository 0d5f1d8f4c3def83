"""Which pretrained models are used, and fetching them."""

from importlib.resources import files
from pathlib import Path

import yaml
from huggingface_hub import snapshot_download
from huggingface_hub.errors import HfHubHTTPError, LocalEntryNotFoundError

from hotseat_pipeline.core.errors import HotseatError
from hotseat_pipeline.core.records import Record

_MODEL_FILES = ["config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"]


class Preset(Record):
    text_encoder: str
    visual_encoder: str

    def download(self) -> None:
        for model in self.model_dump().values():
            model_folder(model)


def load_preset() -> Preset:
    source = files("hotseat_configs") / "presets" / "cpu.yaml"
    return Preset.model_validate(yaml.safe_load(source.read_bytes()))


def model_folder(model: str) -> Path:
    """The model's files. The hub is contacted only when they are not on disk yet."""
    try:
        folder = Path(snapshot_download(model, allow_patterns=_MODEL_FILES, local_files_only=True))
        if (folder / "model.safetensors").exists():
            return folder
    except LocalEntryNotFoundError:
        pass
    try:
        return Path(snapshot_download(model, allow_patterns=_MODEL_FILES))
    except (LocalEntryNotFoundError, HfHubHTTPError) as error:
        raise HotseatError(
            f"Cannot download {model} from huggingface.co. Check the connection and try again."
        ) from error
