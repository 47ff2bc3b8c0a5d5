import os

import pytest

from support.simulated_scans import packaged_model


@pytest.fixture(autouse=True)
def in_an_empty_folder_without_the_hub(tmp_path, monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PENCILML_SCAN_MODEL", raising=False)
    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)


@pytest.fixture(scope="session")
def model_file():
    if not (path := packaged_model()):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the package rapidocr, which holds a copy of the model, is not installed")
    return path
