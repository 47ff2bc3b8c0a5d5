import pytest

from pencilml._practice import Tutor
from pencilml._web import create_site
from support.practice import Clock
from support.web import Page

QUIZ = """title = "Short <mock>"
duration = 20
[[problems]]
family = "pca"
parts = ["mean", "covariance"]
[[problems]]
family = "hmm-paths"
"""


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def tutor(tmp_path, clock):
    return Tutor(tmp_path / "history.sqlite", clock)


@pytest.fixture
def quiz(tmp_path):
    path = tmp_path / "quiz.toml"
    path.write_text(QUIZ)
    return path


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One for all tests, since compiling its pages takes longer than most of them."""
    folder = tmp_path_factory.mktemp("site")
    (folder / "quiz.toml").write_text(QUIZ)
    return create_site(Tutor(folder / "history.sqlite"), [folder / "quiz.toml"])


@pytest.fixture
def client(site, tutor):
    site.extensions["pencilml"] = site.extensions["pencilml"]._replace(tutor=tutor)
    return site.test_client()


@pytest.fixture
def open_problem(client, tutor):
    def opened(family="bayes-rule", level="standard"):
        session = tutor.start([family], level=level, seed=7)
        return Page.at(client, f"/problems/{tutor.next_problem(session.id).id}")

    return opened
