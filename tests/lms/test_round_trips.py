"""From an export, through a platform's report, to grades and back to its gradebook."""

import csv
import json
from pathlib import Path

import pytest

from pencilml._lms.codes import CODE
from support import lms
from support.building import keys
from support.commands import run
from support.terms import FRUIT, RIGHT, Graded, Term

BAYES = 'title = "Quiz"\nsecret = "tests"\n[[problems]]\nfamily = "bayes-rule"\npoints = 6\n'
BAYES += 'parts = ["evidence", "posteriors", "decision"]\n'
UNWEIGHTED = ["1", "0.3", "0.15"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def export(platform, quiz=BAYES, versions=3):
    Path("quiz.toml").write_text(quiz)
    run(f"export quiz.toml --to {platform} --versions {versions} --out out")
    if platform == "moodle":
        return list(lms.import_moodle("out/instructor/moodle.xml").values())
    return list(lms.import_canvas("out/instructor/canvas.zip").values())


def grade(rows=None, options=""):
    report = lms.write_csv("report.csv", rows) if rows else ""
    return Graded(json.loads(run(f"grade out {report} --json {options}").stdout))


def refused(rows):
    return run("grade out", lms.write_csv("report.csv", rows), status=1).output


def right(who, question, status="Finished"):
    return who, status, [(question, lms.all_right(question))]


def statuses(graded, student=0):
    return [part["status"] for part in graded["students"][student]["parts"]]


def table(name):
    with Path("out/instructor", name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_an_export_is_a_built_quiz_and_repeats_itself():
    (questions,) = export("moodle")
    first = Path("out/instructor/moodle.xml").read_bytes()
    assert len({CODE.search(q.text)[0] for q in questions}) == 3
    assert not any("v00" in question.text for question in questions)
    assert grade(options="out/instructor/keys.csv").scores == [6, 6, 6]
    export("moodle")
    assert Path("out/instructor/moodle.xml").read_bytes() == first
    Path("quiz.toml").write_text(BAYES + 'level = "easy"')
    again = run("export quiz.toml --to moodle --versions 3 --out out", status=1)
    assert "Choose another --out" in again.output


def test_moodle_finds_each_version_and_joins_the_usual_grading():
    (questions,) = export("moodle")
    mixed_up = "C", "Finished", [(questions[1], lms.all_right(questions[0]))]
    rows = lms.moodle_rows(right("A", questions[2]), right("B", questions[0]), mixed_up)
    assert grade(rows, "--dry-run").scores[:2] == [6, 6]
    assert grade().scores == [None, None, None]
    assert grade(rows).scores[2] <= 1
    assert grade(rows)["changes"] == []
    assert [row[:2] for row in table("grades.csv")[1:3]] == [
        ["a@example.org", "Sample A"],
        ["b@example.org", "Sample B"],
    ]
    assert keys()["v003"]["1a"] in Path("out/instructor/feedback/a@example.org.md").read_text()
    run("override out b@example.org 1c 0 --reason Copied --json")
    Path("quiz.toml").write_text(BAYES.replace("6", "12"))
    assert grade(options="--new-keys --gradebook moodle").scores[:2] == [12, 10]
    assert table("gradebook-moodle.csv")[:3] == [
        ["Email address", "Quiz"],
        ["a@example.org", "12"],
        ["b@example.org", "10"],
    ]
    assert "must stay" in run("build quiz.toml --out out", status=1).output


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
def test_a_mistake_is_named_and_followed_through(platform):
    groups = export(platform, FRUIT)
    boxes = [box for (question, *_) in groups for box in question.boxes]
    texts = [*UNWEIGHTED, boxes[-1].right]
    if platform == "moodle":
        assert "priors" in boxes[0].mark("1")[1]
        graded = grade(lms.moodle_rows(("A", "Finished", [(groups[0][0], texts)])))
    else:
        graded = grade(lms.canvas_rows(("A", [*zip((q for (q,) in groups), texts, strict=True)])))
    assert statuses(graded) == ["incorrect", "follow-through", "correct"]
    assert "priors" in graded["students"][0]["parts"][0]["feedback"]
    assert graded.scores == [4]


def test_what_moodle_cannot_read_is_marked_and_half_a_vector_is_reviewed():
    ((question, *_),) = export("moodle", FRUIT)
    a = "A", "Finished", [(question, ["9/20", "0,667", "33.3%", question.boxes[-1].right])]
    b = "B", "Finished", [(question, ["", "0.667", "", "(Z) edited"])]
    c = "C", "Finished", [(question, [])]
    graded = grade(lms.moodle_rows(a, b, c))
    assert graded.scores == [6, 0, 0]
    assert statuses(graded, 1) == ["blank", "invalid", "invalid"]
    assert [kind for kind, *_ in graded.review] == ["unreadable"] * 2


def test_the_best_finished_attempt_counts_and_the_rest_are_explained():
    (questions,) = export("moodle")
    poor = "A", "Finished", [(questions[0], [""] * len(questions[0].boxes))]
    assert grade(lms.moodle_rows(poor)).scores == [0]
    run("override out a@example.org 1a 1 --reason Working")
    attempts = [right("A", questions[1]), poor, right("B", questions[2], "In progress")]
    for order in (attempts, attempts[::-1]):
        graded = grade(lms.moodle_rows(*order))
        assert graded.scores == [6, None]
        assert {("unfinished", "b@example.org", None), ("attempts", "a@example.org", None)} <= set(
            graded.review
        )
    assert graded.part("a@example.org", "1a")["override"] is None


def test_a_translated_report_with_a_question_of_the_instructors_own():
    (questions,) = export("moodle")
    _, row = lms.moodle_rows(right("A", questions[1]))
    header = ["Nachname", "Vorname", "E-Mail-Adresse", "Status", "Begonnen", "Bewertung/10,00"]
    header += ["Frage 1", "Antwort 1", "Frage 2", "Antwort 2"]
    row = [
        *row[:3],
        "Beendet",
        *row[4:6],
        "Warum?",
        "Darum",
        row[6],
        row[7].replace("part", "Teil"),
    ]
    graded = grade([header, row])
    assert (graded.scores, graded.review) == ([6], [("unread", None, None)])
    with Path("semicolons.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows([header, row])
    assert "Graded 1 of 1" in run("grade out semicolons.csv").stdout


def test_columns_may_be_in_any_order():
    (questions,) = export("moodle")
    graded = grade([row[::-1] for row in lms.moodle_rows(right("A", questions[1]))])
    assert [(s["id"], s["name"], s["score"]) for s in graded["students"]] == [
        ("a@example.org", "Sample A", 6)
    ]


def test_two_students_with_one_id_number_stay_apart_in_every_report():
    (questions,) = export("moodle")
    header, *rows = lms.moodle_rows(right("A", questions[0]), right("B", questions[1]))
    for own in (rows, rows[::-1]):
        graded = grade([["ID number", *header], *(["0", *row] for row in own)])
        assert [s["name"] for s in graded["students"]] == ["Sample A", "Sample B"]
        assert (graded.scores, graded.review) == ([6, 6], [])


def test_reports_that_cannot_be_used_say_why():
    (questions,) = export("moodle")
    rows = lms.moodle_rows(right("A", questions[0]), right("B", questions[1]))
    assert "question text" in refused(lms.moodle_rows(right("A", questions[0]), with_text=False))
    assert "no column of responses" in refused([row[:7] + row[8:] for row in rows])
    assert "no attempts" in refused(rows[:1])
    rows[2][6] = CODE.sub("PML-BBBBBBBBBB", rows[2][6])
    assert "no version code that was exported" in refused([rows[0], rows[2]])
    graded = grade(rows)
    assert graded.scores == [6, None]
    assert graded.review == [("unknown-question", "b@example.org", None)]


def test_canvas_marks_each_question_against_its_own_version():
    groups = export("canvas")
    assert [group[0].boxes[0].weight for group in groups] == [2, 3, 1]
    drawn = [groups[0][0], groups[1][-1], groups[2][1]]
    replies = [(question, question.boxes[0].right) for question in drawn]
    slipped = [(drawn[0], ""), (drawn[1], f"-{replies[1][1]}"), replies[2]]
    graded = grade(lms.canvas_rows(("A", replies), ("B", slipped)), "--gradebook canvas")
    assert (graded.scores, graded.review) == ([6, 1], [])
    assert graded.part("S-B", "1b")["mistake"] == "sign"
    assert "Only **entry" in Path("out/instructor/feedback/S-B.md").read_text()
    run("void out 1c")
    assert grade(options="--new-keys --format html").scores == [5, 0]
    assert table("gradebook-canvas.csv") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz"],
        ["Points Possible", "", "", "", "", "5"],
        ["Sample A", "65", "S-A", "", "A", "5"],
        ["Sample B", "66", "S-B", "", "A", "0"],
    ]


def test_canvas_follows_through_only_within_a_version():
    groups = export("canvas")
    windows = export("moodle")[0][0].boxes[0].windows
    (evidence, *_), (wrong, *_) = windows[:2]
    entry = groups[1][0]
    carried = f"{float(entry.boxes[0].windows[0][0] * evidence / wrong):.4f}"
    same = [(groups[0][0], str(wrong)), (entry, carried), (groups[2][0], "")]
    apart = [(groups[0][1], str(wrong)), *same[1:]]
    graded = grade(lms.canvas_rows(("A", same), ("B", apart)))
    assert statuses(graded, 0)[:2] == ["incorrect", "follow-through"]
    assert statuses(graded, 1)[:2] == ["incorrect", "incorrect"]


def test_canvas_keeps_the_points_of_a_pool_and_undoes_its_scaling():
    quiz = 'title = "Q"\nsecret = "tests"\n[[problems]]\nfamily = ["pca", "markov-chain"]\n'
    quiz += "points = 7"
    groups = export("canvas", quiz, versions=6)
    texts = " ".join(question.text for group in groups for question in group)
    assert "multiply it by" in texts and "is exactly 1" in texts
    assert sum(group[0].boxes[0].weight for group in groups) == 7
    attempts = [
        (chr(0x100 + n), [(q := g[n % len(g)], q.boxes[0].right) for g in groups])
        for n in range(max(map(len, groups)))
    ]
    graded = grade(lms.canvas_rows(*attempts), "--dry-run")
    assert (set(graded.scores), graded.review) == ({7}, [])


def test_gradebooks_of_a_paper_quiz_have_no_row_for_a_missing_student(tmp_path):
    term = Term(tmp_path, students=[["1", "Sample A"]])
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    rows = [["A, Sample", "501", "1", "sa", "X"], ["B, Sample", "502", "2", "sb", "X"]]
    run("build quiz.toml --out out --roster", term.write([header, *rows], "canvas.csv"))
    term.grade(["1", *RIGHT], options=["--gradebook", "canvas", "--gradebook", "moodle"])
    assert term.table("gradebook-canvas.csv")[2:] == [[*rows[0], "6"]]
    assert term.table("gradebook-moodle.csv") == [["ID number", "Quiz"], ["1", "6"]]


@pytest.mark.parametrize("address", ["shared@example.org", "n/a"])
def test_two_students_with_one_address_stay_two(address):
    (questions,) = export("moodle")
    rows = lms.moodle_rows(right("A", questions[0]), ("B", "Finished", [(questions[1], [])]))
    for row in rows[1:]:
        row[2] = address
    for _ in range(2):
        graded = grade(rows, "--gradebook moodle")
        assert graded.scores == [6, 0]
        assert "no-gradebook-row" in [kind for kind, _, _ in graded.review]


def test_a_report_is_taken_back_with_the_versions_that_it_brought():
    (questions,) = export("moodle")
    grade(lms.moodle_rows(right("A", questions[0])))
    mixed_up = "A", "Finished", [(questions[1], lms.all_right(questions[0]))]
    later = grade(lms.moodle_rows(mixed_up, right("B", questions[1])))
    assert (later.scores[0] < 6, later.scores[1]) == (True, 6)
    assert ("replaced", "a@example.org", "1a 1b 1c") in later.review
    undone = grade(options="--undo")
    assert (undone.scores, undone.review) == ([6], [])
    assert len(list(Path("out/instructor/feedback").iterdir())) == 1
    assert grade(lms.moodle_rows(right("B", questions[2]))).scores == [6, 6]


@pytest.mark.parametrize(
    ("platform", "headings", "in_time", "late"),
    [
        ("moodle", ["Started", "Completed"], "8 March 2030  11:59 PM", "9 March 2030  12:01 AM"),
        ("moodle", ["Begonnen", "Beendet"], "8. März 2030  23:59", "9. März 2030  00:01"),
        ("canvas", ["submitted"], "2030-03-09 04:59:00 UTC", "2030-03-09 05:01:00 UTC"),
        ("canvas", ["entregado"], "2030-03-09 04:59:00 UTC", "2030-03-09 05:01:00 UTC"),
    ],
)
def test_late_attempts_are_flagged_in_the_courses_time_zone(platform, headings, in_time, late):
    question = export(platform, BAYES + "[online]\ndue = 2030-03-08T23:59:00")[0][0]
    Path("course.toml").write_text(
        'timezone = "America/New_York"\n[[groups]]\nname = "A"\nweight = 1\nquizzes = ["out"]'
    )
    run("totals course.toml")
    if platform == "moodle":
        rows, at = lms.moodle_rows(right("A", question), right("B", question)), 4
        times = [headings, [in_time, in_time], [in_time, late]]
    else:
        rows, at = lms.canvas_rows(*((who, [(question, "1")]) for who in "AB")), 5
        times = [headings, [in_time], [late]]
    graded = grade([[*r[:at], *own, *r[at + 1 :]] for r, own in zip(rows, times, strict=True)])
    (item,) = (item for item in graded["review"] if item["kind"] == "late")
    assert item["student"] == graded["students"][1]["id"]
    assert "is Sat 9 Mar 2030, 00:01 EST, which is after the due time" in item["message"]
    assert graded.scores[0] == graded.scores[1]


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
def test_a_chosen_formula_is_right_when_its_symbols_have_swapped(platform):
    quiz = '[[problems]]\nfamily = "mle-derive"\nnotation = { n = "S", S = "n" }\n'
    questions = [group[0] for group in export(platform, f'secret = "tests"\n{quiz}', 1)]
    if platform == "moodle":
        rows = lms.moodle_rows(right("A", *questions))
    else:
        rows = lms.canvas_rows(("A", [(q, q.boxes[0].right) for q in questions]))
    assert set(statuses(grade(rows))) == {"correct"}
