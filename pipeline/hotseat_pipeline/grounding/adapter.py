"""A trained version on disk: a peft adapter, the heads, and the settings that they need."""

from pathlib import Path
from typing import Literal

from peft import LoraConfig, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from hotseat_pipeline.core.errors import HotseatError
from hotseat_pipeline.core.records import Mode, Record
from hotseat_pipeline.grounding.calibration import Calibration
from hotseat_pipeline.grounding.network import QueryNetwork, Vocabulary
from hotseat_pipeline.preset import Preset
from hotseat_pipeline.screen.reader import SCREEN_SIDE_VERSION, ScreenReader

_SETTINGS, _HEADS, _LORA = "hotseat.json", "heads.safetensors", "adapter_model.safetensors"


class AdapterSettings(Record):
    format: Literal[1] = 1
    preset: Preset
    screen_side: int = SCREEN_SIDE_VERSION
    vocabulary: Vocabulary
    calibrations: dict[Mode, Calibration]


def save_adapter(
    folder: Path, network: QueryNetwork, preset: Preset, calibrations: dict[Mode, Calibration]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    lora = network.encoder.peft_config["default"]
    lora.base_model_name_or_path = preset.text_encoder
    lora.save_pretrained(str(folder))
    weights = get_peft_model_state_dict(network.encoder, save_embedding_layers=False)
    save_file(weights, folder / _LORA)
    heads = network.heads.state_dict()
    save_file({name: tensor.contiguous() for name, tensor in heads.items()}, folder / _HEADS)
    settings = AdapterSettings(
        preset=preset, vocabulary=network.vocabulary, calibrations=calibrations
    )
    (folder / _SETTINGS).write_text(settings.model_dump_json(indent=2), encoding="utf-8")


def load_adapter(
    folder: Path, reader: ScreenReader
) -> tuple[QueryNetwork, dict[Mode, Calibration]]:
    try:
        settings = AdapterSettings.model_validate_json((folder / _SETTINGS).read_bytes())
        if (settings.preset, settings.screen_side) != (reader.preset, SCREEN_SIDE_VERSION):
            raise HotseatError(f"{folder} was trained on other base models. Run `hotseat train`.")
        lora = LoraConfig(**LoraConfig.from_json_file(str(folder / "adapter_config.json")))
        lora.base_model_name_or_path = None  # peft warns that the model's folder is not its name
        network = QueryNetwork(reader.encoder, settings.vocabulary, lora)
        set_peft_model_state_dict(network.encoder, load_file(folder / _LORA))
        network.heads.load_state_dict(load_file(folder / _HEADS))
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise HotseatError(
            f"The adapter in {folder} is damaged. Run `hotseat models rollback`, or train again."
        ) from error
    return network.eval(), settings.calibrations
