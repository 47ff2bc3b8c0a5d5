import pytest

from pencilml._tables import Student, read_responses
from support.tables import save

CLASS = [
    Student("001", "A Sample", "asample@example.org"),
    Student("002", "B Sample", "bsample@example.org", {"ID": "502"}),
    Student("003", "C Sample"),
    Student("004", "C Sample Other"),
    *(Student(number, "") for number in ("1001", "2030", "20300304", "102000", "21-77")),
]
NAMELESS = "1a\n5"


def owners(path, students=CLASS):
    """An id for each row that is stored, and a list of candidates for each that is not."""
    return [
        row.student.id if row.student else [student.id for student in row.candidates]
        for row in read_responses(path, students, ["1a"]).rows
    ]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, "1001") for name in ("1001", "quiz2_1001", "quiz_1001", "quiz_2_1001_final")),
        *((name, "1001") for name in ("cs229_1001_final", "cs_229_1001_final", "answers (1001)")),
        *((name, "001") for name in ("A Sample answers", "Sample_A", "answers - A Sample", "1")),
        *((name, "003") for name in ("003/answers", "003/003 (1)", "week 1/003", "quiz-001/003")),
        *((name, "003") for name in ("quiz-001_003", "003/2030-03-04", "003 attempt 001")),
        ("quiz-20300304T102000Z-001/003", "003"),
        ("C Sample Other answers", "004"),
        ("quiz_21_77", "21-77"),
        ("20300304", "20300304"),
        *((name, ["001", "003"]) for name in ("003/quiz-001", "003/1", "003/1/answers")),
        *((name, ["001", "003"]) for name in ("003/001", "001/C Sample", "A Sample 003")),
        ("quiz-001", ["001"]),
        ("Spring 2030/answers", ["2030"]),
        ("answers_20300304", ["20300304"]),
        *((name, []) for name in ("2030-03-04", "answers 4.3.2030", "a_10-01", "009/1")),
        ("answers_20300304_102000", []),
        ("B Sample_1001_assignsubmission_file/quiz-001", "002"),
        ("B Sample_1001_assignsubmission_file_/1", "002"),
        ("B Sample_1001_assignsubmission_file_answers", "002"),
        ("B Sample_1001_assignsubmission_file/003", ["002", "003"]),
        ("Participant_1001_assignsubmission_file/1", []),
        ("Participant_1001_assignsubmission_file/003", "003"),
        ("sampleb_1001_2030_answers", "002"),
        ("sampleb_LATE_502_1001_quiz-001", "002"),
        ("sampleb502_question_2030_1001_answers", "002"),
        ("renamed_502_1001_answers", "002"),
        ("samplea_502_1001_answers", ["001", "002"]),
        ("stranger_1001_77777_answers", []),
        ("anon_x7Yz2_1001_answers", []),
        ("1001-102000 - B Sample - Mar 4, 2030 1001 PM/answers", "002"),
        ("1001-102000 - B Sample - Mar 4, 2030 926 PM - answers", "002"),
        ("Quiz 001_bsample_attempt_2030-03-04-10-01-00_answers", "002"),
        ("Quiz 001_003_attempt_2030-03-04-10-01-00_answers", "003"),
    ],
)
def test_a_file_that_names_nobody_inside(tmp_path, name, expected):
    save(tmp_path, NAMELESS, f"{name}.csv")
    assert owners(tmp_path) == [expected]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        *((name, "003") for name in ("003", "answers", "quiz-001", "003/quiz-001", "week 1/a")),
        *((name, ["001", "003"]) for name in ("001", "1", "001/003", "A Sample answers")),
        ("A Sample_55_assignsubmission_file/003", ["001", "003"]),
    ],
)
@pytest.mark.parametrize("text", ["id,1a\n003,5", "id,003\n1a,5", "id,1a\n002,\n003,5"])
def test_a_file_that_names_its_student(tmp_path, name, expected, text):
    save(tmp_path, text, f"{name}.csv")
    assert owners(tmp_path)[-1] == expected


@pytest.mark.parametrize(
    ("name", "first"),
    [
        *((name, "002") for name in ("1/a", "week 1/a", "quiz-001", "2030/a", "ML 001/a")),
        *((name, ["002", "003"]) for name in ("003/a", "C Sample_5_assignsubmission_file/a")),
    ],
)
def test_a_table_of_several_students(tmp_path, name, first):
    save(tmp_path, "id,1a\n002,5\n003,6", f"{name}.csv")
    assert owners(tmp_path) == [first, "003"]


@pytest.mark.parametrize("pattern", ["1/{}.csv", "{}/1.csv", "{}/quiz-001.csv", "ML 001/{}.csv"])
def test_a_name_that_several_students_share_is_nobodys(tmp_path, pattern):
    for student in ("001", "002", "003"):
        save(tmp_path, NAMELESS, pattern.format(student))
    assert owners(tmp_path) == ["001", "002", "003"]


def test_short_ids_are_not_confused_with_attempts(tmp_path):
    for name in ("3/1.csv", "3/2.csv", "3/answers.csv"):
        save(tmp_path, NAMELESS, name)
    assert owners(tmp_path, [Student(id, "") for id in "123"]) == [["1", "3"], ["2", "3"], "3"]


def test_the_folder_around_a_single_file_can_only_contradict(tmp_path):
    assert owners(save(tmp_path, NAMELESS, "003/1.csv")) == [["001", "003"]]
    assert owners(save(tmp_path, NAMELESS, "003/a.csv")) == [["003"]]
    assert owners(save(tmp_path, NAMELESS, "1/003.csv")) == ["003"]


def test_a_folder_settles_a_name_that_fits_two_but_not_an_unknown_id(tmp_path):
    save(tmp_path, "name,1a\nAl Poe,5", "102/a.csv")
    save(tmp_path, "id,1a\n999,5", "102/b.csv")
    assert owners(tmp_path, [Student("101", "Al Poe"), Student("102", "Al Poe")]) == [
        "102",
        ["102"],
    ]


@pytest.mark.parametrize(
    "names",
    [
        ["1_attempt9.csv", "1_attempt10.csv"],
        ["a.csv", "a (1).csv", "a (2).xlsx", "A (10).csv"],
        ["try 9/a.csv", "try 10/a.csv"],
        [
            f"1-2 - B Sample - {time}/a.csv"
            for time in ("Mar 4, 2030 1126 AM", "Mar 4, 2030 126 PM", "Apr 1, 2030 1201 AM")
        ],
    ],
)
def test_a_later_attempt_is_read_later(tmp_path, names):
    files = [save(tmp_path, "id,1a\n002,5", name) for name in names]
    assert [row.place.file for row in read_responses(tmp_path, CLASS, ["1a"]).rows] == files
