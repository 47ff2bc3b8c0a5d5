"""Inputs just past the limits in docs/limits.md, where their own area's tests do not try them."""

from pathlib import Path

import pytest

import pencilml
from pencilml._lms.reports import read_report
from pencilml._quiz import read_quiz
from pencilml._tables import Reading, folders, read_responses, read_roster
from support.commands import run

BAYES = '[[problems]]\nfamily = "bayes-rule"\n'
BUILD = "build quiz.toml --out out --format md"


@pytest.fixture(autouse=True)
def in_a_folder_with_a_quiz(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(BAYES, "quiz.toml")


def saved(text, name="input.txt"):
    Path(name).write_text(text, "utf-8")
    return Path(name)


def of_size(size, name):
    with Path(name).open("wb") as file:
        file.truncate(size)
    return Path(name)


def read_answers(path):
    return read_responses(path, [], ["1a"])


def read_observation(path):
    givens = {"priors": [0.5, 0.5], "table": [[1, 0], [0, 1]], "observed": path.read_text()}
    return pencilml.generate("bayes-rule", givens=givens)


@pytest.mark.parametrize(
    ("read", "most", "text", "message"),
    [
        (read_quiz, 200, lambda n: f'title = "{"a" * n}"\n{BAYES}', "'title'.* 200 characters"),
        (read_quiz, 200, lambda n: f'{BAYES}id = "{"a" * n}"', "'id'.* 200 characters"),
        (read_quiz, 10_000, lambda n: f'instructions = "{"a" * n}"\n{BAYES}', "10,000 characters"),
        (read_quiz, 1000, lambda n: f"{BAYES}points = {n}", "from 0 to 1000"),
        (read_quiz, 50, lambda n: f"{BAYES}givens{'.a' * n} = 1", "limit of 50 dots"),
        (read_roster, 300, lambda n: f"id\n{'a' * n}", "row 2: the id .* 300 characters"),
        (read_roster, 300, lambda n: f"id,name\n1,{'a' * n}", "the name .* 300 characters"),
        (read_roster, 300, lambda n: f"id,email\n1,{'a' * n}", "the e-mail .* 300 characters"),
        (read_roster, 50, lambda n: "x\n" * (n - 1) + "id,name\n1,A", "first 50 rows"),
        (read_answers, 50, lambda n: "x,y\n" * (n - 1) + "id,1a\n7,2", "first 50 rows"),
        (read_answers, 131_072, lambda n: f"id,1a\n1,{'1' * n}", "131,072 characters"),
        (read_observation, 60, lambda n: "1".rjust(n, "0"), "'observed'.* 60 characters"),
    ],
)
def test_a_file_is_read_at_the_limit_and_refused_past_it(read, most, text, message):
    read(saved(text(most)))
    with pytest.raises(pencilml.PencilMLError, match=message):
        read(saved(text(most + 1)))


def test_a_name_in_a_report():
    header = "name,id,section,submitted,7: PML-XXXXXXXXXX,1.0,n correct,n incorrect,score"
    with pytest.raises(pencilml.PencilMLError, match=r"the name .* 300 characters"):
        read_report(saved(f"{header}\n{'a' * 301},1,A,today,2,1.0,1,0,1"), Reading())


@pytest.mark.parametrize("given", ["1000000000000001", "0.99e-15"])
def test_the_size_of_a_given(given):
    with pytest.raises(pencilml.PencilMLError, match="between 1e-15 and 1e15"):
        read_observation(saved(given))


def test_a_number_too_long_to_print():
    with pytest.raises(pencilml.PencilMLError, match="digits"):
        read_quiz(saved(f"{BAYES}points = 0x{'f' * 4000}"))


@pytest.mark.parametrize(
    ("kind", "key", "most", "typed", "message"),
    [
        ("formula", "x", 200, lambda n: "x" + "+x" * n, "200 operations"),
        ("boundary", "x1 + x2 = 0", 6, lambda n: f"x1^{n} = x2", "degree above 6"),
        ("matrix", "[[1, 0], [0, 1]]", 60, lambda n: f"diag({'1,' * (n - 1)}1)", "60 entries"),
    ],
)
def test_a_typed_answer(kind, key, most, typed, message):
    assert pencilml.check_answer(kind, key, typed(most)).status == "incorrect"
    assert message in pencilml.check_answer(kind, key, typed(most + 1)).feedback


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        (f"show bayes-rule --seed {10**100}", 1, "at most 100 digits"),
        (f"practice --seed -{10**100}", 1, "at most 100 digits"),
        ("export quiz.toml --to moodle --versions 1001 --out out", 1, "at most 1,000 versions"),
        ("vet --draws 100001", 2, "100000"),
        ("serve --port 65536", 2, "65535"),
        ("practice --mock quiz.toml --minutes 1440.5", 1, "at most 1440 minutes"),
        (f"override out 1 1a 1 --reason {'a' * 2001}", 2, "limit of 2,000 characters"),
        (f"new {'a' * 61}", 2, "up to 60 letters"),
        (f"grade {'a' * 300}", 1, "Error: "),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_command_line(command, status, message):
    assert message in run(command, status=status).stderr
    assert not Path("out").exists()


def test_the_students_of_a_roster():
    roster = saved("id\n" + "\n".join(map(str, range(20_001))))
    assert "at most 20,000" in run(BUILD, "--roster", roster, status=1).stderr


def test_the_size_of_a_table():
    roster = of_size(50_000_001, "roster.csv")
    assert "limit of 50,000,000 bytes" in run(BUILD, "--roster", roster, status=1).stderr


def test_the_cells_of_a_table():
    with pytest.raises(pencilml.PencilMLError, match="limit of 5,000,000 cells"):
        read_answers(saved("sep=,\n" + "," * 5_000_001))


@pytest.mark.parametrize(("limit", "most"), [("MOST_FILES", 2), ("MOST_FOLDER_BYTES", 17)])
def test_a_folder(limit, most, monkeypatch):
    """With lower limits, since making the real ones' files takes long."""
    saved("id,1a\n1,2", "a.csv"), saved("id,1a\n2,2", "b.csv")
    monkeypatch.setattr(folders, limit, most)
    with pytest.raises(pencilml.PencilMLError, match=f"limit of {most} "):
        read_answers(Path())


@pytest.mark.parametrize(
    ("title", "minutes", "padding", "message"),
    [
        (201, 5, 0, "1 to 200 characters"),
        (5, 1441, 0, "from 1 to 1,440"),
        (5, 0, 0, "from 1 to 1,440"),
        (5, 5, 1_000_000, "limit of 1,000,000 bytes"),
    ],
)
def test_the_template_of_a_family(title, minutes, padding, message):
    header = f'title = "{"a" * title}"\nminutes = {minutes}\nlevels = ["standard"]'
    saved(f"+++\n{header}\n+++\n{' ' * padding}", "mine.md.j2")
    assert message in run("list --families .", status=1).stderr
