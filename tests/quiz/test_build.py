"""A first build, and `init` and `show` around it."""

import json
import re
import zipfile
from contextlib import closing
from pathlib import Path

import pypdfium2
import pytest

from pencilml._catalogue import INSTALLED
from pencilml._examples import EXAMPLES, mock_paths
from pencilml._quiz import drawing, issued, labels_of, printing, read_quiz
from pencilml._quiz.file_names import FileNames
from pencilml._tables import read_grids
from pencilml.generator.problem import Blueprint
from support.building import BAYES, UPDATE, build, files, keys, papers, sheet, write_quiz
from support.commands import examples_in_help, run
from support.stores import opened

EVERY_FORMAT = "--format md --format tex --format html --format pdf"
FRUIT = 'givens = { priors = [0.4, 0.6], table = [["3/4", 0.25], [0.25, 0.75]], observed = 1 }\n'


def pages(path):
    with closing(pypdfium2.PdfDocument(path)) as pdf:
        return [page.get_textpage().get_text_range() for page in pdf]


def full_marks():
    students = json.loads(run("grade out out/instructor/keys.csv --json").stdout)["students"]
    return [(student["score"], student["max"]) for student in students]


def test_init_prints_a_command_that_works_and_never_overwrites():
    Path("quiz.toml").unlink()
    command = run("init").stdout.split("Next: pencilml ")[1]
    run(command)
    assert "Sample Student A" in pages("quiz/students/001.pdf")[0]
    Path("quiz.toml").write_text("mine")
    assert "quiz.toml already exists" in run("init --example midterm").stderr
    assert Path("quiz.toml").read_text() == "mine"


@pytest.mark.parametrize("example", mock_paths().values(), ids=lambda path: path.stem)
def test_examples_build_and_their_keys_earn_full_marks(example):
    Path("quiz.toml").unlink()
    run(f"init --example {example.stem}")
    assert "'duration'" not in build().stderr
    assert [score == most > 0 for score, most in full_marks()] == [True, True]


def test_every_topic_has_an_example_and_the_final_draws_on_every_family():
    topics = {info.topic for info in INSTALLED.index().values()}
    assert topics <= {path.stem for path in EXAMPLES.glob("*.toml")}
    pools = (spec.families for spec in read_quiz(EXAMPLES / "final.toml").quiz.problems)
    assert sorted(family for pool in pools for family in pool) == sorted(INSTALLED.index())


def test_long_work_shows_progress(monkeypatch):
    monkeypatch.setattr("pencilml._cli._terminal.QUIET_SECONDS", 0)
    write_quiz(BAYES)
    assert "Drawing: 2 of 2" in build().stderr


def test_the_starter_builds_with_its_comments_switched_on():
    text = (EXAMPLES / "starter.toml").read_text("utf-8")
    Path("quiz.toml").write_text(re.sub(r"(?m)^# (\w+ = |\[\[)", r"\1", text), "utf-8")
    build()
    assert full_marks() == [(44, 44)] * 2


def test_examples_in_help():
    for command in ("init", "build"):
        examples = examples_in_help(command)
        assert [run(example).exit_code for example in examples].count(0) >= 2


def test_the_folder_and_its_tables():
    write_quiz(BAYES + 'points = 10\nparts = ["decision", "evidence"]\n' + UPDATE)
    build()
    assert {name for name in files() if not name.endswith(".svg")} == {
        *(f"students/{name}" for name in ("007.md", "008.md", "responses.xlsx")),
        *(f"instructor/{name}" for name in ("keys.csv", "print.md", "quiz.sqlite")),
        "instructor/marking-key.md",
        *(f"instructor/solutions/{name}" for name in ("007.md", "008.md")),
    }
    labels = ["1a", "1b", "2a", "2b", "2c", "2d"]
    assert list(keys()["007"]) == labels
    (grid,) = read_grids(Path("out/students/responses.xlsx"))
    assert [list(filter(None, r.texts)) for r in grid.rows] == [["id", *labels], ["007"], ["008"]]
    assert re.findall(r"\*\*1[ab]\*\* \*\((\d+) marks", sheet()) == ["7", "3"]


def test_markdown_links_lead_to_their_figures():
    write_quiz('[[problems]]\nfamily = "hmm-paths"')
    build()
    for path in Path("out").rglob("*.md"):
        links = re.findall(r"\]\((\S+\.svg)\)", path.read_text("utf-8"))
        assert links or path.stem == "marking-key"
        assert all((path.parent / link).is_file() for link in links)


def test_draws_depend_on_the_secret_the_student_and_the_problem_alone():
    build()
    build(out="same")
    assert papers() == papers("same")
    write_quiz(UPDATE)
    build(roster="id\n009\n008\n", out="other")
    assert list(keys("other")["008"].values()) == list(keys()["008"].values())[4:]
    Path("quiz.toml").write_text(UPDATE)
    build(out="one")
    build(out="two")
    assert keys("one") != keys("two")


def test_draws_do_not_depend_on_who_shares_a_batch(monkeypatch):
    draw = Blueprint.draw
    monkeypatch.setattr(Blueprint, "draw", lambda self, seed, *rest: draw(self, seed % 12, *rest))
    for size in (1, 3, 25):
        monkeypatch.setattr("pencilml._workers.BATCH", size)
        run(f"build quiz.toml --versions 7 --out by-{size} --format md")
    assert keys("by-1") == keys("by-3") == keys("by-25")
    assert len({row["1b"] for row in keys("by-25").values()}) == 7


def test_a_repeated_draw_is_redrawn_and_a_shortage_is_reported(monkeypatch):
    draw = Blueprint.draw
    monkeypatch.setattr(Blueprint, "draw", lambda self, seed, *rest: draw(self, seed % 5, *rest))
    write_quiz(BAYES)
    for count in (2, 4):
        assert "few" not in run(f"build quiz.toml --versions {count} --out out --format md").stderr
    assert len({tuple(row.values()) for row in keys().values()}) == 4
    assert "few different draws" in run("build quiz.toml --versions 6 --out out").stderr


def test_a_pool_has_labels_per_student_and_one_total():
    write_quiz('[[problems]]\nfamily = ["bayes-rule", "hmm-paths"]')
    run("build quiz.toml --versions 8 --out out --format md")
    assert {bool(row["1e"]) for row in keys().values()} == {True, False}
    with opened() as built:
        firsts = {labels_of(built.issued(s))["1a"][1] for s in built.sittings}
    assert firsts == {"evidence", "path_count"}
    assert full_marks() == [(10, 10)] * 8


def test_fixed_givens_are_shared_and_their_warnings_shown():
    write_quiz(BAYES + FRUIT + 'tolerance = "60%"')
    assert "line 5, problem 1, 'givens': with these givens the mistake" in build().stderr
    assert [row["1a"] for row in keys().values()] == ["0.45", "0.45"]


def test_nothing_for_students_depends_on_keys_or_solutions_or_holds_a_seed(monkeypatch):
    seeds, draw = [], Blueprint.draw

    def spy(self, seed, *rest):
        seeds.extend({seed} - set(drawing._SAMPLE_SEEDS))
        return draw(self, seed, *rest)

    def spoiled(problem, *rest):
        frozen = issued.freeze(problem, *rest)
        others = [{**key, "texts": ["0"]} for key in json.loads(frozen.keys)]
        solution = issued.freeze(draw(problem.blueprint, 1, "standard")).solution
        return frozen._replace(keys=json.dumps(others), solution=solution)

    problems = (EXAMPLES / "core.toml").read_text("utf-8").split("\n\n", 1)[1]
    write_quiz(problems)
    monkeypatch.setattr(Blueprint, "draw", spy)
    build(EVERY_FORMAT, roster="id\n007\n")
    monkeypatch.setattr(drawing, "freeze", spoiled)
    build(EVERY_FORMAT, roster="id\n007\n", out="spoiled")
    assert papers("out/students") == papers("spoiled/students")
    for format in ("md", "tex", "html", "pdf"):
        name = f"instructor/solutions/007.{format}"
        assert papers()[name] != papers("spoiled")[name]

    texts = [content.decode("latin-1") for content in files("out/students").values()]
    texts += pages("out/students/007.pdf")
    with zipfile.ZipFile("out/students/responses.xlsx") as book:
        texts += [book.read(name).decode() for name in book.namelist()]
    long_keys = [key for key in keys()["007"].values() if len(key) > 9]
    assert len(long_keys) > 3
    assert min(seeds) > 2**128
    hidden = ["not-for-students", "SOLUTIONS", *long_keys, *(str(seed)[:12] for seed in seeds)]
    assert [word for word in hidden if any(word in text for text in texts)] == []


def test_awkward_ids_and_names_stay_text_and_stay_inside():
    write_quiz(BAYES)
    names = {"../x": "O'Neil & Søn_#1", "CON": "=1+1", "a/b": "<b>", "a:b": "Nguyễn", "=1": "../x"}
    roster = "id,name\n" + "".join(f"{id},{name}\n" for id, name in names.items())
    assert "Warning" not in build(EVERY_FORMAT, roster=roster).stderr
    assert {path.name for path in Path().iterdir()} == {"quiz.toml", "roster.csv", "out"}
    with opened() as built:
        for sitting, name in zip(built.sittings, names.values(), strict=True):
            assert name in pages(f"out/students/{sitting.file}.pdf")[0]
    assert "&lt;b&gt;" in Path("out/instructor/print.html").read_text("utf-8")
    assert full_marks() == [(8, 8)] * 5


def test_file_names_are_safe_and_distinct():
    plain = ["007", "ab", "a.b@example.org", "Nguyễn"]
    awkward = ["AB", "Ab", "CON", "nul.txt", "com1", "..", ".a", "a.", "a/b", "a\\b", "é" * 300]
    taken, names = {}, FileNames([])
    for identity in plain + awkward:
        name = names.take(identity)
        assert name.casefold() not in taken
        taken[name.casefold()] = name
    assert list(taken.values())[:4] == plain
    assert all(re.fullmatch(r"[\w-]{1,30}-[0-9a-f]{6}", name) for name in list(taken.values())[4:])


def test_missing_glyphs_warn_with_the_name():
    write_quiz(BAYES)
    assert "样本 (1): the pdf fonts lack 样 本" in build("", roster="id,name\n1,样本\n").stderr


def test_the_print_file_starts_each_student_on_a_new_sheet(monkeypatch):
    monkeypatch.setattr(printing, "MOST_IN_ONE_PDF", 2)
    write_quiz(BAYES + 'parts = ["evidence"]')
    assert "print-2.pdf" in run("build quiz.toml --versions 3 --out out").stdout
    ids = [re.findall(r"v\d+", page)[:1] for page in pages("out/instructor/print.pdf")]
    assert ids == [["v001"], [], ["v002"], []]
    assert "v003" in pages("out/instructor/print-2.pdf")[0]


def test_usage_and_limits():
    assert "--roster FILE or --versions N" in run("build quiz.toml --out out", status=2).stderr
    assert "at most 20,000" in run("build quiz.toml --versions 20001 --out out", status=1).stderr
    build("--format md --column id=Seat", roster="Seat,name\nA1,Sample A\n")
    assert list(keys()) == ["A1"]


def test_show_writes_html_and_pdf(monkeypatch):
    assert "<math" in run("show bayes-rule --seed 1 --format html").stdout
    assert run("show bayes-rule --seed 1 --format pdf").stdout_bytes.startswith(b"%PDF")
    run("show bayes-rule --seed 1 --solution -o a.pdf")
    assert "Answer:" in pages("a.pdf")[0]
    monkeypatch.setattr("click.testing._NamedTextIOWrapper.isatty", lambda self: True)
    assert "-o problem.pdf" in run("show bayes-rule --format pdf", status=2).stderr
