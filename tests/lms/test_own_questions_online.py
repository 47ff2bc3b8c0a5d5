"""Essays, choices and select-all questions, from the export to the grades."""

import json
import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

from support import lms
from support.commands import run
from support.own import OWN, SECRETS, letters
from support.terms import Graded

DRAWN = re.sub(r"givens = .*\n", "", OWN)
ESSAY = "It is convex; part 2: see x: 1.260\nand 0,5"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def export(platform):
    Path("quiz.toml").write_text(DRAWN)
    run(f"export quiz.toml --to {platform} --versions 2 --out out")


def grade(rows):
    return Graded(json.loads(run("grade out --json", lms.write_csv("report.csv", rows)).stdout))


def ticks(version, *texts):
    sheet = Path(f"out/students/{version}.md").read_text("utf-8")
    return [f"({letter})" for letter in sorted(letters(sheet, *texts).split(", "))]


def test_moodle():
    export("moodle")
    groups = list(lms.import_moodle("out/instructor/moodle.xml").values())
    assert [len(group) for group in groups] == [2, 1, 1, 2, 2]
    assert not [word for word in SECRETS for group in groups for q in group if word in q.text]
    essays = ElementTree.parse("out/instructor/moodle.xml").findall("question[@type='essay']")
    assert [essay.findtext("defaultgrade") for essay in essays] == ["2", "6"]
    assert "Argues its sign" in essays[1].findtext("graderinfo/text")
    fruit, working, proof, variance, loss = (group[-1] for group in groups)
    right = ticks("v002", "More data", "Bagging")
    for size in range(1, 5):
        for chosen in combinations(variance.boxes[0].options, size):
            hits = sum(text in right for text, _, _ in chosen)
            assert sum(share for _, share, _ in chosen) == pytest.approx(
                hits / 2 - (size - hits) / 2
            )
    some = "; ".join(ticks("v002", "More data", "Bagging", "A deeper tree"))
    replies = [(fruit, lms.all_right(fruit)), (working, lms.plain(working.text)), (proof, ESSAY)]
    replies += [(variance, [some]), (loss, ticks("v002", "Hinge"))]
    graded = grade(lms.moodle_rows(("A", "Finished", replies)))
    parts = graded["students"][0]["parts"]
    assert [part["score"] for part in parts] == [2, 3, 1, 0, 0, 1, 1]
    assert (parts[4]["status"], parts[4]["answer"]) == ("pending", ESSAY)
    assert {kind for kind, _, _ in graded.review} == {"pending"}


def test_canvas():
    export("canvas")
    *fruit, working, proof, variance, loss = (
        group[-1] for group in lms.import_canvas("out/instructor/canvas.zip").values()
    )
    with ZipFile("out/instructor/canvas.zip") as package:
        root = ElementTree.fromstring(package.read(package.namelist()[1]))
    by_type = {item.findtext(".//{*}fieldentry"): item for item in root.findall(".//{*}item")}
    assert by_type["essay_question"].find(".//{*}render_fib") is not None
    wanted = by_type["multiple_answers_question"].findall(".//{*}and/{*}varequal")
    right = ticks("v002", "More data", "Bagging")
    assert [f"({option.text[-1]})" for option in wanted] == right
    assert not [word for word in SECRETS if word in proof.text + working.text]
    replies = [(question, question.boxes[0].right) for question in fruit]
    replies += [(working, ""), (proof, ESSAY), (variance, ",".join(right))]
    graded = grade(lms.canvas_rows(("A", [*replies, (loss, *ticks("v002", "Squared"))])))
    parts = graded["students"][0]["parts"]
    assert [part["score"] for part in parts] == [2, 3, 1, 0, 0, 2, 0]
    assert [part["label"] for part in parts[3:]] == ["1w", "2", "3", "4"]
    assert parts[4]["answer"] == ESSAY
    marks = lms.write_csv("marks.csv", [["id", "1w", "2"], ["S-A", "1", "6"]])
    assert Graded(json.loads(run("grade out --json --marks", marks).stdout)).scores == [15]


def test_a_question_that_was_reissued_is_not_answered_by_the_old_one():
    quiz = '[[problems]]\nid = "q"\ntext = "{}"\noptions = ["Up", "Down"]\nshuffle = false\n'
    Path("quiz.toml").write_text(quiz.format("Where is the sky?") + "correct = 1")
    run("export quiz.toml --to moodle --versions 1 --out out")
    ((old,),) = lms.import_moodle("out/instructor/moodle.xml").values()
    Path("quiz.toml").write_text(quiz.format("Where is the ground?") + "correct = 2")
    run("build quiz.toml --out out --reissue q")
    run("export quiz.toml --to moodle --versions 1 --out out")
    report = lms.write_csv("report.csv", lms.moodle_rows(("A", "Finished", [(old, ["(A)"])])))
    assert "no version code" in run("grade out", report, status=1).stderr
