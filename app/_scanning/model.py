"""Find, check and run the network that reads a line of writing.

It is one of PaddleOCR's recognisers in ONNX form: for each slice of the line, it gives the
probability of no character, of each character of its alphabet, and of a space.
"""

import logging
import os
import unicodedata
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np
import yaml
from PIL import Image, ImageDraw, ImageFont

from pencilml._files import read_text
from pencilml._scanning.ink import Darkness
from pencilml.generator.errors import PencilMLError

REPOSITORY = "PaddlePaddle/PP-OCRv6_small_rec_onnx"
REVISION = "b8f84f0b80c529de40b4fbb3544b84fa7233a513"
HEIGHT = 48

_NETWORK, _SETTINGS = "inference.onnx", "inference.yml"
_MOST_ALPHABET_BYTES = 5_000_000
_WANTED = f"Give the files {_NETWORK} and {_SETTINGS} of {REPOSITORY}."


class Model:
    def __init__(self, path: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # The cores go to processes, and lines of every width would each keep a plan of memory.
        options.intra_op_num_threads, options.enable_mem_pattern = 1, False
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
            self._input = self._session.get_inputs()[0].name
            slices = self.probabilities(_sample("0123456789"))
        except Exception:  # ONNX Runtime's errors have no other base in common.
            raise PencilMLError(f"{path} is not an ONNX model that reads text. {_WANTED}") from None
        listed = self._session.get_modelmeta().custom_metadata_map.get("character")
        characters = _lines(listed) if listed else _alphabet_beside(path)
        self.alphabet = ["", *(unicodedata.normalize("NFKC", c) for c in characters), " "]
        # With another model's alphabet, it would read wrongly and be sure of it.
        fits = slices.ndim == 2 and len(self.alphabet) - slices.shape[1] in (0, 1)
        if not (fits and slices.max() <= 1.001 and self.text(slices).endswith("123456789")):
            raise PencilMLError(f"{path} fails to read a line of printed digits. {_WANTED}")
        del self.alphabet[slices.shape[1] :]

    def probabilities(self, line: Darkness) -> Darkness:
        """A row for each slice of a line that is `HEIGHT` pixels high."""
        pixels = np.repeat((1 - 2 * line.astype(np.float32))[None, None], 3, axis=1)
        return np.asarray(self._session.run(None, {self._input: pixels})[0][0])

    def text(self, probabilities: Darkness) -> str:
        return "".join(self.alphabet[at] for at, _ in groupby(probabilities.argmax(1))).strip()


@cache
def load_model(path: Path) -> Model:
    return Model(path)


def model_at(path: Path) -> Path:
    """The network's file, from that file or its folder."""
    if path.is_file():
        return path
    if not path.is_dir():
        raise PencilMLError(f"there is no model at {path}. {_WANTED}")
    every = sorted(path.glob("*.onnx"))
    found = [file for file in every if "rec" in file.stem.lower()] or every
    if len(found) != 1:
        raise PencilMLError(f"{path} holds {len(found)} ONNX files. Name the one that reads text.")
    return found[0]


def published_model() -> Path | None:
    """From the hub's cache, or else downloaded once. None if it is out of reach."""
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    for is_local in (True, False):
        try:
            files = [
                hf_hub_download(REPOSITORY, name, revision=REVISION, local_files_only=is_local)
                for name in (_SETTINGS, _NETWORK)
            ]
        except Exception:  # The hub's client passes on those of its changing HTTP libraries.
            continue
        return Path(files[-1])
    return None


def _alphabet_beside(path: Path) -> list[str]:
    for settings in (path.with_suffix(".yml"), path.with_name(_SETTINGS)):
        if settings.is_file():
            loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # It takes all values for text.
            try:
                data = yaml.load(read_text(settings, _MOST_ALPHABET_BYTES), loader)
                return list(map(str, data["PostProcess"]["character_dict"]))
            except (yaml.YAMLError, LookupError, TypeError):
                raise PencilMLError(f"{settings} lists no character_dict. {_WANTED}") from None
    for file in (path.with_suffix(".txt"), *sorted(path.parent.glob("*dict*.txt"))):
        if file.is_file():
            return _lines(read_text(file, _MOST_ALPHABET_BYTES))
    raise PencilMLError(f"{path} has no alphabet, in it or in a file beside it. {_WANTED}")


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")


def _sample(text: str) -> Darkness:
    image = Image.new("L", (5 * HEIGHT, HEIGHT))
    ImageDraw.Draw(image).text((10, 2), text, 255, ImageFont.load_default(36))
    return np.asarray(image, np.float32) / 255
