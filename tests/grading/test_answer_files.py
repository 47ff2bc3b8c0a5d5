import json
import shutil
import zipfile
from pathlib import Path

import pytest

from pencilml._tables import answer_files, folders, uploads
from support.building import BAYES, build, keys, write_quiz
from support.commands import run
from support.homework import Sheet, in_folder, zipped
from support.own import OWN, SECRETS

ROSTER = "id,name\n1001,Sample Alpha\n1002,Sample Béta\n"
MOODLE = "Sample {}_4711_assignsubmission_file/{}".format
RIGHT = {"1a": ["9/20"], "1b": ["2/3", "0,333"], "1c": ["w1"], "2": ["Convex,\nsince <H> is PSD."]}
LATER = "2030-03-01T10:00:00.000Z"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        Path("quiz.toml").write_text(OWN)
        build("--format html --spares 1", roster=ROSTER)
    return folder


@pytest.fixture(autouse=True)
def in_a_copy(built, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(built, tmp_path / "course"))


def grade(path, options=""):
    """Each student's answers by label, and the review items about files."""
    data = json.loads(run(f"grade out --quiz quiz.toml --json {options}", path).stdout)
    answers = {
        student["id"]: {
            part["label"]: part["answer"] for part in student["parts"] if part["answer"]
        }
        for student in data["students"]
    }
    items = [item for item in data["review"] if item["kind"] not in ("pending", "missing-student")]
    return {id: own for id, own in answers.items() if own}, items


def kinds(items):
    return [item["kind"] for item in items]


def test_a_sheet_holds_no_key_and_names_no_other_site():
    html = Sheet("1001").html
    assert [text for text in (*SECRETS, "9/20", "0.6667", "bayes-rule") if text in html] == []
    assert "http" not in html.replace("http://www.w3.org/", "")
    assert "<script" not in Path("out/instructor/print.html").read_text("utf-8")


def test_a_file_is_marked_and_its_written_part_waits_for_a_person():
    Path("mine").write_bytes(Sheet("1001").file(RIGHT))
    data = json.loads(run("grade out mine --quiz quiz.toml --json").stdout)
    parts = {part["label"]: part for part in data["students"][0]["parts"]}
    assert [parts[label]["status"] for label in RIGHT] == [*["correct"] * 3, "pending"]
    assert parts["2"]["answer"] == RIGHT["2"][0]
    assert set(kinds(data["review"])) == {"pending", "missing-student"}
    run("grade out --undo")
    assert json.loads(run("grade out --json").stdout)["students"][0]["score"] is None


def test_ticks_and_exact_keys_raise_no_doubt():
    key = keys()["1001"]
    boxes = {**RIGHT, "1b": ["2/3", "1/3"], "3": key["3"].split(", "), "4": [key["4"]]}
    answers, items = grade(zipped({"a.json": Sheet("1001").file(boxes)}))
    assert (answers["1001"]["3"], items) == (key["3"], [])


@pytest.mark.parametrize("deliver", [zipped, in_folder])
@pytest.mark.parametrize(
    "name",
    [
        MOODLE("Béta", "1002-QuizAnswers.json"),
        "Group A-Sample Béta_4711_assignsubmission_file_1002-QuizAnswers (1).json",
        "betasample_LATE_5512_90210_1002-QuizAnswers-1.json",
        "week 1/late/my homework.txt",
        "answers.pdf",
    ],
)
def test_names_as_platforms_and_students_give_them(deliver, name):
    files = {name: Sheet("1002").file({"1a": ["0.45"]}), "__MACOSX/._a.json": b"\0"}
    assert grade(deliver(files)) == ({"1002": {"1a": "0.45"}}, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again(encoding):
    data = json.loads(Sheet("1002").file({"1a": ["9 ÷ 20"]}))
    text = json.dumps(data, indent=4, sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    assert grade(zipped({"a": text.encode(encoding)})) == ({"1002": {"1a": "9 ÷ 20"}}, [])


def test_a_folder_may_hold_tables_and_zips_of_zips():
    inner = Path(zipped({"a.json": Sheet("1001").file({"1a": ["1"]})}, "inner.zip")).read_bytes()
    outer = Path(zipped({MOODLE("Alpha", "homework.zip"): inner})).read_bytes()
    answers, _ = grade(in_folder({"all.zip": outer, "typed.csv": b"id,1a\n1002,2\n"}))
    assert answers == {"1001": {"1a": "1"}, "1002": {"1a": "2"}}


def test_the_attempt_saved_last_counts_and_a_blank_erases_nothing():
    sheet = Sheet("1001")
    first, last = sheet.file({"1a": ["0.4"], "1c": ["w1"]}), sheet.file({"1a": ["0.45"]}, LATER)
    path = zipped({MOODLE("Alpha", "a.json"): last, MOODLE("Alpha", "a (1).json"): first})
    for _ in range(2):
        answers, items = grade(path)
        assert answers == {"1001": {"1a": "0.45", "1c": "w1"}}
        assert [(i["kind"], i["label"]) for i in items] == [
            ("attempts", "1a"),
            ("kept-answer", "1c"),
        ]


def test_an_empty_box_is_not_closed_up():
    answers, items = grade(zipped({"a": Sheet("1001").file({"1b": ["", "1/3"]})}))
    assert (answers, kinds(items)) == ({"1001": {"1b": "[blank, 1/3]"}}, ["unreadable"])


@pytest.mark.parametrize(
    "name", [MOODLE("Béta", "1001-QuizAnswers.json"), "betasample_55_90_a.json", "1002/a.json"]
)
def test_another_students_file_is_stored_for_neither(name):
    sheet = Sheet("1001")
    files = {MOODLE("Alpha", "a.json"): sheet.file({"1a": ["1"]}), name: sheet.file(RIGHT, LATER)}
    answers, (item,) = grade(zipped(files))
    assert (answers, item["kind"]) == ({"1001": {"1a": "1"}}, "wrong-file")
    assert "1001, Sample Alpha" in item["message"] and "Béta" in item["message"]


def test_a_stranger_cannot_replace_a_students_answers():
    sheet = Sheet("1001")
    files = {
        MOODLE("Alpha", "a.json"): sheet.file({"1a": ["1"]}),
        MOODLE("Unlisted", "a.json"): sheet.file(RIGHT, LATER),
    }
    answers, items = grade(zipped(files))
    assert (answers, kinds(items)) == ({"1001": {"1a": "1"}}, ["wrong-file"])


def test_a_file_whose_id_was_edited_is_not_stored():
    answers, items = grade(zipped({"a": Sheet("1001").file(RIGHT, id="1002")}))
    assert (answers, kinds(items)) == ({}, ["wrong-file"])


def test_another_quizs_file_is_named_and_goes_once_the_zip_is_put_right():
    own = Path("quiz.toml").read_text()
    write_quiz(BAYES, 'title = "Last week"')
    build("--format html", roster=ROSTER, out="other")
    Path("quiz.toml").write_text(own)
    answers, (item,) = grade(zipped({"a": Sheet("1001", "other").file(RIGHT)}))
    assert (answers, item["kind"], "'Last week'" in item["message"]) == ({}, "wrong-file", True)
    assert grade(zipped({"a": Sheet("1001").file(RIGHT)}))[1] == []


def test_a_reissued_problem_is_flagged_and_the_rest_is_stored():
    old = Sheet("1001").file(RIGHT)
    Path("quiz.toml").write_text(OWN.replace("is convex", "is smooth"))
    build("--reissue proof", roster=ROSTER)
    answers, (item,) = grade(zipped({"a": old}))
    assert (list(answers["1001"]), item["kind"]) == (["1a", "1b", "1c"], "wrong-file")


def test_a_file_from_before_a_rewording_still_counts():
    old = Sheet("1001").file(RIGHT | {"4": ["B"]})
    Path("quiz.toml").write_text(OWN.replace("Show that", "Prove that").replace("Hinge", "Hinged"))
    build("--reword proof --reword loss", roster=ROSTER)
    answers, items = grade(zipped({"a": old}))
    assert (list(answers["1001"]), items) == (["1a", "1b", "1c", "2", "4"], [])


def test_the_first_papers_file_does_not_answer_a_make_up():
    old = Sheet("1001").file(RIGHT)
    build("--makeup 1001", roster=ROSTER)
    answers, items = grade(zipped({"a": old}))
    assert (answers, kinds(items)) == ({}, ["wrong-file"])
    assert grade(zipped({"a": Sheet("1001").file({"1a": ["1"]})}))[0] == {"1001": {"1a": "1"}}


def test_a_file_outlasts_a_new_id():
    old = Sheet("1001").file({"1a": ["1"]})
    run("rename out 1001 2001")
    assert grade(zipped({"1001-QuizAnswers.json": old})) == ({"2001": {"1a": "1"}}, [])


def test_a_spare_that_a_student_signed_waits_to_be_assigned():
    (spare,) = (path.stem for path in Path("out/students").glob("spare*.html"))
    path = zipped({"a": Sheet(spare).file({"1a": ["1"]}, signed={"id": "1002", "name": "B"})})
    answers, (item,) = grade(path)
    assert (answers, f"assign DIR 1002 {spare}" in item["action"]) == ({}, True)
    run(f"assign out 1002 {spare}")
    assert grade(path) == ({"1002": {"1a": "1"}}, [])


def test_two_students_on_one_unnamed_paper_are_not_merged():
    (spare,) = (path.stem for path in Path("out/students").glob("spare*.html"))
    files = {id: Sheet(spare).file(RIGHT, signed={"id": id, "name": id}) for id in "xy"}
    answers, items = grade(zipped(files))
    assert (answers, kinds(items)) == ({}, ["wrong-file"] * 2)


def test_bad_files_hold_up_nobody():
    sheet = Sheet("1002")
    bad = {
        "cut.json": sheet.file(RIGHT)[:-20],
        "newer.json": sheet.file(RIGHT, schema=2),
        "typed.json": sheet.file({"1a": [0.45]}),
        "deep.json": b'{"pencilml-answers":' + b"[" * 100_000,
        "../../sheet.html": sheet.html.encode(),
        "broken.zip": b"PK",
    }
    answers, items = grade(zipped({**bad, "a": Sheet("1001").file({"2": ["a\0\ud800"]})}))
    assert (answers, kinds(items)) == ({"1001": {"2": "a��"}}, ["unread"] * len(bad))


@pytest.mark.parametrize(
    ("module", "limit", "most", "message"),
    [
        (uploads, "MOST_UNPACKED_BYTES", 1000, "limit of 1,000 unpacked bytes"),
        (folders, "MOST_FILES", 1, "limit of 1 files"),
        (uploads, "MOST_BYTES", 300, "limit of 300 bytes"),
        (uploads, "MOST_DEPTH", 0, "limit of 0 zips deep"),
    ],
)
def test_a_zip_past_a_limit_is_refused(module, limit, most, message, monkeypatch):
    monkeypatch.setattr(module, limit, most)
    path = zipped({id: Sheet(id).file(RIGHT) for id in ("1001", "1002")})
    assert message in run("grade out", path, status=1).stderr


def test_a_bomb_is_not_unpacked():
    padded = Sheet("1001").file(RIGHT) + b" " * answer_files.MOST_BYTES
    assert "10,000,000 bytes" in run("grade out", zipped({"a": padded}), status=1).stderr
    path = zipped({"a": b"{}"}, method=zipfile.ZIP_BZIP2)
    assert "rare compression" in run("grade out", path, status=1).stderr


def test_a_file_that_was_saved_after_the_due_time_is_flagged():
    Path("quiz.toml").write_text(OWN + "\n[online]\ndue = 2030-03-01T10:30:00+01:00")
    files = {"a.json": Sheet("1001").file(RIGHT), "b.json": Sheet("1002").file(RIGHT, LATER)}
    _, items = grade(zipped(files))
    assert [item["student"] for item in items if item["kind"] == "late"] == ["1002"]
