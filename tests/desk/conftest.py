import shutil
from contextlib import chdir

import pytest

from support.building import build, write_quiz
from support.desk import open_desk
from support.practice import without_waiting_for_the_disk

QUIZ = """[[problems]]
family = "bayes-rule"
givens = { priors = [0.4, 0.6], table = [[0.5, 0.5], [0.25, 0.75]], observed = 1 }
parts = ["evidence", "posteriors", "decision"]
points = 6
[[problems]]
id = "proof/1 & 2"
text = "Prove it."
points = 6
rubric = [{ points = 4, text = "Finds the Hessian" }, { points = 2, text = "Argues its sign" }]
"""
ROSTER = "id,name\n007,Sample Ápple\n008,Sample Berry\n009,Sample Cherry\n"


@pytest.fixture(scope="session")
def built_quiz(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("desk")):
        write_quiz(QUIZ)
        build("--format md --spares 1", roster=ROSTER)
    return folder


@pytest.fixture(autouse=True)
def in_a_copy_of_the_quiz(built_quiz, tmp_path, monkeypatch):
    shutil.copytree(built_quiz, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    with without_waiting_for_the_disk():
        yield


@pytest.fixture
def instructor():
    return open_desk()
