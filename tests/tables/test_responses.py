import os

import pytest

from pencilml._tables import Student, read_responses
from pencilml._tables.headings import labels_in
from pencilml.generator.errors import PencilMLError
from support.tables import save, save_workbook

CLASS = [
    Student("007", "Zoë Roe", "z@example.edu"),
    Student("1", "Jo Doe", "j@example.edu"),
    Student("08", "Al Poe"),
    Student("008", "Al Poe"),
]
ZOE = [("007", {"1a": "0,25", "1b": "[1, -2]"})]


def read(path, columns=None):
    return read_responses(path, CLASS, ["1a", "1b"], columns)


def answers(path, columns=None):
    return [
        (row.student and row.student.id, {label: cell.text for label, cell in row.answers.items()})
        for row in read(path, columns).rows
    ]


@pytest.mark.parametrize(
    "heading",
    [
        *("1a", "1A", "Q1a", "1 a)", "1.a", "Q1_a", "answer_1a", "01a", "１ａ", "1 a Find it"),
        *("1(a) Find the score", "Question 1 (a)", "Problem 1, part a", "Evidence [1a]"),
        *("1a. Unlike in 1b, find it (2 points)", "3. 1a"),
    ],
)
def test_headings_with_a_label(heading):
    assert labels_in(heading) == ("1a",)


@pytest.mark.parametrize(
    "heading",
    [
        *("11a", "1ab", "x1a", "2.1a", "1. A coin is tossed", "Step 1 a little later"),
        *("Points - 1a Find it", "Feedback - 1a", "1a Find it [Score]", "1a [Feedback]"),
        *("1a marks", "Comments on 1a", "1b Using 1a"),
    ],
)
def test_headings_without_it(heading):
    assert "1a" not in labels_in(heading)


@pytest.mark.parametrize(
    "text",
    [
        'id,1a,1b\n007,"0,25","[1, -2]"',
        "Quiz 1a, marked by the TA\n\nID;1b;Notes;1a\n7;[1, -2];late;0,25\n;;;\nTotal;1;;1",
        "1a\t1b\tE-mail\n0,25\t[1, -2]\tZ@Example.edu\nTyped in from the papers",
        "Name|1a|1b\nroe, zoe|0,25|[1, -2]",
        "Student|1a|1b\n7.0|0,25|[1, -2]",
        "Timestamp;Username;Total score;1a Find;1a Find [Score];1a Find [Feedback];1b\n"
        "2026/03/07 9:00:00;z@example.edu;0 / 2;0,25;-- / 1;;[1, -2]",
        "ID;Start time;Completion time;Email;Name;What is your student ID?;1a;Points - 1a;1b\n"
        "1;3/7/26 9:00;3/7/26 9:30;anonymous;;007;0,25;0;[1, -2]",
        "ID;Startzeit;Fertigstellungszeit;E-Mail;1a;1b\n"
        "1;7.3.26 9:00;7.3.26 9:30;z@example.edu;0,25;[1, -2]",
        "OrgDefinedId;1a;1b\n#007;0,25;[1, -2]",
        "Vorname;Name;1a;1b\nZoë;Roe;0,25;[1, -2]",
        "Student ID: 007\n1a;1b\n0,25;[1, -2]",
        "id;007\n1a;0,25\n1b;[1, -2]",
        "Name:;Zoë Roe\n\nPart;Question;Your answer\n1(a);Find it;0,25\n1(b);And this;[1, -2]",
        '1a Find it,"0,25"\n1b And this,"[1, -2]"\nemail,z@example.edu',
    ],
)
def test_layouts(tmp_path, text):
    assert answers(save(tmp_path, text)) == ZOE


@pytest.mark.parametrize(
    ("identity", "expected"),
    [
        ("08,,", "08"),
        ("8,,", None),
        ("999,,Zoë Roe", None),
        ("999,z@example.edu,", "007"),
        ("1,z@example.edu,", None),
        ("1,,Zoë Roe", None),
        ("1,,Joey", "1"),
        (",,Al Poe", None),
        (",,", None),
    ],
)
def test_a_student_is_never_guessed(tmp_path, identity, expected):
    assert answers(save(tmp_path, f"id,email,name,1a\n{identity},5")) == [(expected, {"1a": "5"})]


@pytest.mark.parametrize(
    ("identity", "expected"),
    [
        ("8,,", ["08", "008"]),
        (",,Al Poe", ["08", "008"]),
        ("1,z@example.edu,", ["007", "1"]),
        ("1,,Zoë M. Roe", ["007", "1"]),
        ("999,,", []),
    ],
)
def test_everyone_whom_a_row_could_mean_is_named(tmp_path, identity, expected):
    (row,) = read(save(tmp_path, f"id,email,name,1a\n{identity},5")).rows
    assert (row.student, [student.id for student in row.candidates]) == (None, expected)


def test_an_address_that_two_students_share(tmp_path):
    twins = [Student("1", "", "t@example.edu"), Student("2", "", "t@example.edu")]
    path = save(tmp_path, "id,email,1a\n,t@example.edu,5\n2,t@example.edu,6")
    either, second = read_responses(path, twins, ["1a"]).rows
    assert (either.student, list(either.candidates), second.student) == (None, twins, twins[1])


def test_an_unknown_max_is_not_taken_for_a_summary(tmp_path):
    assert [r.identity for r in read(save(tmp_path, "name,1a\nJo Doe,1\nMax,2")).rows][1:] == [
        "Max"
    ]
    assert len(read(save(tmp_path, "name,1a\nJo Doe,1\nMax,1\nMean,1")).rows) == 1


def test_every_row_is_reported_with_its_place(tmp_path):
    path = save(tmp_path, "Timestamp,id,1a,3c\n9:00,1,07-Mar\n\n9:30,1,\n,x9,2")
    responses = read(path)
    assert [(r.identity, r.place.row, r.timestamp, r.answers["1a"]) for r in responses.rows] == [
        ("1", 2, "9:00", ("07-Mar", "date")),
        ("1", 4, "9:30", ("", None)),
        ("x9", 5, "", ("2", None)),
    ]
    stray, absent = responses.notices
    assert "no part 3c" in stray
    assert "no column for 1b" in absent


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,1a,1b\n1,0,25,3", "row 2: it has 4 cells under 3 headings"),
        ("id,1a,1b\n1,0,25,", "row 2: '0,25' seems to be one value"),
        ("id,1a,1b,\n1,0,25,3", "row 2: '0,25' seems to be one value"),
        ("id,1a,1b\n1,[1, 2]", r"row 2: '\[1, 2\]' seems to be one value"),
        ("part,answer\n1a,0,25", "row 2: it has 3 cells"),
        ("1a,0,25\n1b,3", "row 1: it is not a label in one cell"),
        ("1a: 0,25\n1b: 3", "row 1: it is not a label in one cell"),
        ("1a = 0.25", "row 1: it is not a label in one cell"),
        ("id,1a,Q1a\n1,2,3", "both '1a' and 'Q1a'.*--column 1a="),
        ("id,From 1a find 1b\n1,2", "could be 1a or 1b"),
        ("who,1a\n1,2\n7,3", "no column says whose.*--column id="),
        pytest.param("A note\n" * 60 + "id,1a\n1,2", "row 61: this header lies below", id="low"),
        ("id,first,second\n1,2,3", "no heading with a part's label"),
    ],
)
def test_refusals(tmp_path, text, message):
    with pytest.raises(PencilMLError, match=message):
        read(save(tmp_path, text))


def test_named_columns(tmp_path):
    path = save(tmp_path, "id;Who;1a;Q1a;Vector\n1;7;draft;0,25;[1, -2]")
    assert answers(path, {"id": "who", "1a": "Q1a", "1b": "Vector"}) == ZOE
    with pytest.raises(PencilMLError, match="no column headed 'Vektor'"):
        read(path, {"1a": "Q1a", "1b": "Vektor"})
    with pytest.raises(PencilMLError, match="'9z' cannot be given a column"):
        read(path, {"9z": "Vector"})


def test_every_visible_sheet_is_read(tmp_path):
    sheets = {
        "Draft": [["id", "1a"], [1, 9]],
        "A": [["id", "1a"], [7, (0.25, "0%")]],
        "B": [["id", "1b"], [1, 0.5]],
    }
    path = save_workbook(tmp_path, sheets, hidden=["Draft"])
    assert answers(path) == [("007", {"1a": "25%"}), ("1", {"1b": "0.5"})]
    assert read(path).notices == [f"Skipped {path}, sheet 'Draft': it is hidden."]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("7.csv", "007"),
        ("007 (1).csv", "007"),
        ("quiz_1_007.csv", "007"),
        ("z@example.edu.csv", "007"),
        ("Zoë Roe_55_assignsubmission_file/answers.csv", "007"),
        ("quiz 1.csv", None),
        ("Zoe Roe and Jo Doe.csv", None),
    ],
)
@pytest.mark.parametrize("text", ["1a,5\n1b,6", "1a,1b\n5,6"])
def test_a_file_names_its_student(tmp_path, name, expected, text):
    save(tmp_path, text, name)
    assert answers(tmp_path) == [(expected, {"1a": "5", "1b": "6"})]


def test_a_folder_with_junk(tmp_path):
    save(tmp_path, "id;1a;1b\n007;0,25;[1, -2]", "a.csv")
    for name in ("~$1.xlsx", ".DS_Store", "__MACOSX/1.csv", "scan.pdf", "instructor/quiz.sqlite"):
        save(tmp_path, "junk", name)
    save(tmp_path, "id,1a\n1,2", "instructor/keys.csv")
    save(tmp_path, 'id,1a\n1,"2', "broken.csv")
    assert answers(tmp_path) == ZOE
    scan, broken = read(tmp_path).notices
    assert "broken.csv, row 2" in broken
    assert "scan.pdf" in scan


def test_a_folder_without_responses(tmp_path):
    save(tmp_path, "junk", "scan.pdf")
    with pytest.raises(PencilMLError, match=r"(?s)holds no CSV.*scan\.pdf"):
        read(tmp_path)


def test_an_untouched_column_of_labels_holds_no_response(tmp_path):
    responses = read(save(tmp_path, "1a,\n1b,"))
    assert responses.rows == []
    assert "has no responses" in responses.notices[0]


def test_a_subfolder_that_cannot_be_opened_is_reported(tmp_path, monkeypatch):
    def scandir(path, allowed=os.scandir):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return allowed(path)

    for name in ("a.csv", "locked/2.csv"):
        save(tmp_path, "id,1a,1b\n007,1,2", name)
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", scandir)
        assert read(tmp_path).notices == [f"Skipped {tmp_path / 'locked'}: Permission denied."]


@pytest.mark.parametrize(
    "text",
    [
        "id,1,2,3a\n2,1,2,3\n",
        "id;Q1;Question 2;3\n2;1;2;3\n",
        "id,1a,2a,3a,2 points\n2,1,2,3,1\n",
        "1. Your id,1) Why?,Problem 2: Which?,3(a)\n2,1,2,3\n",
        "label,answer\n1,1\n2,2\n3a,3\n",
        "1,1\n2,2\n3a,3\n",
        "3a,1,2\n3,1,2\n",
    ],
)
def test_labels_that_are_numbers_are_told_from_answers_that_are(tmp_path, text):
    (tmp_path / "answers.csv").write_text(text)
    (row,) = read_responses(tmp_path / "answers.csv", [], ["1", "2", "3a"]).rows
    assert {label: cell.text for label, cell in row.answers.items()} == {
        "1": "1",
        "2": "2",
        "3a": "3",
    }


@pytest.mark.parametrize("text", ["1a\n1\n", "1a,2a\n1,2\n", "1a,1\n", "1a,1\n2a,2\n"])
def test_an_answer_may_be_the_number_of_a_problem_with_one_part(tmp_path, text):
    (tmp_path / "answers.csv").write_text(text)
    (row,) = read_responses(tmp_path / "answers.csv", [], ["1a", "2a"]).rows
    assert row.answers["1a"].text == "1"
