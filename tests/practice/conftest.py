import pytest

from pencilml._catalogue import Catalogue
from pencilml._practice import Tutor
from support.practice import CORE, Clock, without_waiting_for_the_disk


@pytest.fixture(autouse=True)
def core_families_only(monkeypatch):
    """So that a new family changes no choice that these tests rely on."""
    index = Catalogue.index
    monkeypatch.setattr(
        Catalogue, "index", lambda self: {n: i for n, i in index(self).items() if n in CORE}
    )
    with without_waiting_for_the_disk():
        yield


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def tutor(clock):
    return Tutor(clock=clock)


@pytest.fixture
def quiz(tmp_path):
    """With an evidence of 0.185, and posteriors of 4/37, 3/37 and 30/37."""
    path = tmp_path / "quiz.toml"
    path.write_text(
        """
        title = "Sample quiz"
        duration = 20
        [[problems]]
        family = "bayes-rule"
        points = 16
        [problems.givens]
        priors = [0.4, 0.3, 0.3]
        table = [[0.05, 0.95], [0.05, 0.95], [0.5, 0.5]]
        observed = 1
        [[problems]]
        family = "hmm-paths"
        points = 4
        """
    )
    return path
