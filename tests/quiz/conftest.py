import pytest

from support.building import write_quiz


@pytest.fixture(autouse=True)
def quiz_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_quiz()
