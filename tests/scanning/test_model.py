from pathlib import Path

import pytest
import yaml

from pencilml._scanning import model
from pencilml.generator.errors import PencilMLError


@pytest.fixture
def bare(model_file):
    """Laid out as its publisher has it: the alphabet is not in the network's file."""
    content = model_file.read_bytes()
    at = content.rindex(b"character")
    Path("inference.onnx").write_bytes(content[:at] + b"somewhere" + content[at + 9 :])
    return model.load_model(model_file).alphabet[1:-1]


def test_the_alphabet_may_lie_beside_the_network_and_must_be_its_own(bare):
    path = model.model_at(Path())
    with pytest.raises(PencilMLError, match="has no alphabet"):
        model.Model(path)
    Path("dict.txt").write_text("\n".join([*bare[1:], "?"]), "utf-8")
    with pytest.raises(PencilMLError, match="fails to read"):
        model.Model(path)
    settings = yaml.dump({"PostProcess": {"character_dict": bare}}, Dumper=yaml.CSafeDumper)
    Path("inference.yml").write_text(settings, "utf-8")
    assert model.Model(path).alphabet[1:-1] == bare


def test_a_wrong_path_is_refused(model_file):
    assert model.model_at(model_file.parent) == model_file
    Path("text.onnx").write_text("not a network")
    with pytest.raises(PencilMLError, match="is not an ONNX model"):
        model.Model(Path("text.onnx"))
    with pytest.raises(PencilMLError, match="no model at"):
        model.model_at(Path("absent"))


@pytest.mark.parametrize("is_cached", [True, False])
def test_the_download_is_pinned_and_made_only_if_need_be(monkeypatch, is_cached):
    downloaded = []

    def download(repository, name, *, revision, local_files_only):
        assert (repository, revision) == (model.REPOSITORY, model.REVISION)
        if local_files_only and not is_cached:
            raise FileNotFoundError
        downloaded.extend([name] * (not local_files_only))
        return f"cache/{name}"

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    assert model.published_model() == Path("cache/inference.onnx")
    assert downloaded == ([] if is_cached else ["inference.yml", "inference.onnx"])
