import inspect
import json
from pathlib import Path

import pytest

import pencilml
from pencilml import _catalogue
from pencilml.generator import fields
from support.commands import run


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("new My_Loss --python")
    return tmp_path / "families"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_guide_shows_what_new_writes(folder):
    guide = (Path(__file__).parents[2] / "docs/authoring.md").read_text("utf-8")
    run("new short")
    _, header, text = (folder / "my_loss.md.j2").read_text().split("+++")
    for shown in ((folder / "my_loss.py").read_text(), header, text):
        assert shown in guide
    assert (folder / "short.md.j2").read_text() in guide


def test_the_guide_gives_every_fields_signature():
    guide = (Path(__file__).parents[2] / "docs/authoring.md").read_text("utf-8")
    for name in fields.__all__:
        parameters = inspect.signature(getattr(fields, name)).parameters.values()
        bare = inspect.Signature([each.replace(annotation=each.empty) for each in parameters])
        assert f"`{name}{bare}`" in guide


def test_whole_takes_zero_unless_told_otherwise():
    assert fields.whole()(0) == 0
    with pytest.raises(ValueError, match="at least 1"):
        fields.whole(1)(0)


def test_a_family_is_found_only_where_the_user_points(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert "no family 'my-loss'" in run("show my-loss", status=2).stderr
    listed = json.loads(run("list --json --families .").stdout)["families"]
    assert (listed[-1]["id"], listed[-1]["topic"]) == ("my-loss", "own")


def test_it_prints_in_every_format(folder):
    for ending in ("text", "md", "tex", "html", "pdf", "json"):
        run("show my-loss --families families --solution --format", ending, "-o", "out")
        assert (b"%PDF" if ending == "pdf" else b"training example") in Path("out").read_bytes()


def test_a_quiz_file_names_the_folder_for_build_and_grade(folder, monkeypatch):
    Path("quiz.toml").write_text(
        'families = "families"\n[[problems]]\nfamily = "my-loss"\n'
        "givens = { x = 4, y = 5, w = 2.5, b = -2 }"
    )
    monkeypatch.chdir(folder)
    run("build ../quiz.toml --versions 1 --out ../out --format md")
    Path("answers.csv").write_text("id,1a,1b\nv001,10,12.5\n")
    (student,) = json.loads(run("grade ../out answers.csv --json").stdout)["students"]
    assert [(part["mistake"], part["score"]) for part in student["parts"]] == [
        ("no-bias", 0),
        (None, 3),
    ]


def test_listing_runs_no_code(folder):
    (folder / "my_loss.py").write_text("raise SystemExit(3)")
    assert "my-loss" in run("list --families families").stdout


def test_files_share_code_and_may_take_a_built_in_id(folder):
    (folder / "_shared.py").write_text("from .my_loss import family")
    (folder / "pca.py").write_text("from ._shared import family")
    (folder / "pca.md.j2").write_bytes((folder / "my_loss.md.j2").read_bytes())
    pencilml.add_families("families")
    assert pencilml.generate("pca", seed=1).to_dict()["parts"][0]["id"] == "prediction"


def test_an_entry_point_adds_families(folder, tmp_path, monkeypatch):
    (folder / "__init__.py").touch()
    folder.rename(tmp_path / "sample_course")
    metadata = tmp_path / "sample_course-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: sample-course\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[pencilml.families]\nlosses = sample_course\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(_catalogue, "_scan", _catalogue._scan.__wrapped__)
    assert "losses\n  my-loss" in run("list").stdout
    assert "passed" in run("vet my-loss --draws 2").stdout


@pytest.mark.parametrize(
    ("name", "old", "new", "messages"),
    [
        ("py", "given.y) ** 2 / 2", "given.z)", ["my_loss.py, line", "'loss' raised", "seed 5"]),
        ("py", "** 2 / 2", "/ 0", ["my_loss.py", "'loss' can be worked out", "seed 5"]),
        ("py", "** 2 / 2", "** 2 * 0.5", ["my_loss.py", "'loss' returned a float", "seed 5"]),
        ("py", "x=rng.number", "x=rng.numbr", ["my_loss.py", "'draw' raised", "seed 5"]),
        ("py", "= Family(Givens)", "= Family(Given)", ["my_loss.py, line 17: NameError"]),
        ("py", "def draw(", "def draw((", ["my_loss.py", "SyntaxError", "line 21"]),
        ("py", "prediction: Real", "predicton: Real", ["'loss'", "Did you mean 'prediction'"]),
        ("py", "ask.number())", "ask.number)", ["my_loss.py, line 27", "such as ask.number()"]),
        ("py", "ask.number())", "ask.choice(['a', 'b']))", ["'prediction'", "its ask.choice"]),
        ("py", 'number(), "The bias', 'number, "The bias', ["my_loss.py", "'b' needs brackets"]),
        ("py", "rng.number(2, 6)", "rng.number(0.1, 0.9)", ["'draw' raised", "a step smaller"]),
        ("md.j2", "loss|equals", "los|equals", ["my_loss.md.j2, line 26", "seed 5"]),
        ("md.j2", "L = \\frac{1}{2} (<<", "\\input (<<", ["my_loss.md.j2, line 26", "\\input"]),
        ("md.j2", "# hint loss", "# hint los", ["no section '# hint loss'"]),
        ("md.j2", "minutes = 3", "", ["my_loss.md.j2: the header needs"]),
    ],
)
def test_an_authors_error_is_placed(folder, name, old, new, messages):
    edit(folder / f"my_loss.{name}", old, new)
    error = run("show my-loss --families families --seed 5 --solution", status=1).stderr
    assert [message for message in messages if message not in error] == [], error


def test_a_draw_takes_decimals_as_they_are_written(folder):
    edit(folder / "my_loss.py", '"1.5", 4, "0.5"', "1.1, 1.9, 0.1")
    assert "passed" in run("vet my-loss --families families --draws 5").stdout


@pytest.mark.parametrize(("name", "status"), [("my-loss", 1), ("pca", 1), ("../x", 2), ("9", 2)])
def test_new_overwrites_nothing_and_stays_in_the_folder(folder, name, status):
    (folder / "my_loss.py").write_text("mine")
    run("new", name, status=status)
    assert (folder / "my_loss.py").read_text() == "mine"
    assert len(list(folder.parent.rglob("*"))) == 3
