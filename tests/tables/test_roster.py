import datetime
from pathlib import Path

import pytest

from pencilml._tables import Reading, Student, read_responses, read_roster
from pencilml.generator.errors import PencilMLError
from support.tables import save, save_workbook

FILES = Path(__file__).parents[1] / "data" / "files"
CLEAN = "id,name,email\n007,Zoë Roe,z@example.edu\nb2,Jo Doe,j@example.edu\n"
CLASS = [Student("007", "Zoë Roe", "z@example.edu"), Student("b2", "Jo Doe", "j@example.edu")]
ROWS = [line.split(",") for line in CLEAN.splitlines()]


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(",", separator) for separator in (",", ";", "\t", "|", " , ")),
        *(CLEAN.replace("\n", end) for end in ("\r", "\r\n", "\n\n,,\n", ",,\n")),
        "sep=;\r\n" + CLEAN.replace(",", ";"),
        "Class list, spring\nName:,ML 101\n\n" + CLEAN,
        CLEAN + "\nTotal,2\nMean,,3.5\n2 students\nExported on 3 May\nAsk the office about changes",
        CLEAN.replace("\nb2", "\nSection B\nID,Name,Email\nb2"),
        "id,name,email\n007,Zoë Roe,z@example.edu\nemail,id,name\nj@example.edu,b2,Jo Doe",
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        CLEAN.replace("Zoë Roe", ' "Zoe\u0308\xa0 Roe" '),
        *(CLEAN.replace("007", marked) for marked in ("'007", '="007"', "007\u200b")),
        CLEAN.replace("id,name,email", "STUDENT_ID,Full Name,E-Mail Address"),
        CLEAN.replace("id,name,email", "Student #,Student,Mail"),
        CLEAN.replace("id,name,email", "Student,Name,Email"),
        "No.,Surname,Given name,Matr. no,Email\n1,Roe,Zoë,007,z@example.edu\n"
        "2,Doe,Jo,b2,j@example.edu",
        "Matrikelnummer;Vorname;Name;E-Mail\n007;Zoë;Roe;z@example.edu\nb2;Jo;Doe;j@example.edu",
        "id,name,first name,email,ID type\n007,Zoë Roe,Zoë,z@example.edu,x\n"
        "b2,Jo Doe,Jo,j@example.edu,y",
    ],
)
def test_ways_to_lay_out_a_roster(tmp_path, text):
    assert read_roster(save(tmp_path, text)) == CLASS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    assert read_roster(save(tmp_path, CLEAN, encoding=encoding)) == CLASS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Name\nRoe, Zoë\nDoe, Jo", [("Roe, Zoë", "Roe, Zoë"), ("Doe, Jo", "Doe, Jo")]),
        ("name\nMax\nAna de los Santos Roe", [("Max", "Max"), ("Ana de los Santos Roe",) * 2]),
        ("name\nana maria santos roe", [("ana maria santos roe",) * 2]),
        ("No,Name\n1,Jo", [("Jo", "Jo")]),
        ("Email\nz@example.edu", [("z@example.edu", "")]),
        ("z@example.edu\nj@example.edu", [("z@example.edu", ""), ("j@example.edu", "")]),
        ("id,name\n1001.0,=1+1\n../x,<b>", [("1001", "=1+1"), ("../x", "<b>")]),
        ("last,first,id\nSum,Min,1\nMax,,2", [("1", "Min Sum"), ("2", "Max")]),
        ("name,group\nMin,1\nJo,2\nMax,2\nTotal,3", [("Min", "Min"), ("Jo", "Jo"), ("Max", "Max")]),
        ("login,group\njo,1\nmax,2", [("jo", ""), ("max", "")]),
        ("id,score\n7,1\nMax,1", [("7", "")]),
        ("id,name,score\n7,Jo,1\nMax,,1\nMin,,1", [("7", "Jo")]),
        ("id,name\n#7,Jo", [("#7", "Jo")]),
        ("OrgDefinedId,Username,Name\n#7,#jo,Jo\n,#al,Al", [("7", "Jo"), ("al", "Al")]),
        ("Nr albumu;Nazwisko;Imię\n7;Doe;Jo", [("7", "Jo Doe")]),
        ("Matricola;Cognome;Nome\n7;Doe;Jo", [("7", "Jo Doe")]),
        ("학번,이름\n7,Jo", [("7", "Jo")]),
        ("Roll No,Name of the Student\n7,Jo", [("7", "Jo")]),
        ("Student,Role\nJo,Student", [("Jo", "Jo")]),
    ],
)
def test_ids_and_names(tmp_path, text, expected):
    assert [(s.id, s.name) for s in read_roster(save(tmp_path, text))] == expected


def test_canvas_gradebook(tmp_path):
    text = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (12),Current Score
,,,,,Manual Posting,
    Points Possible,,,,,10.00,(read only)
"Roe, Zoë",11,007,zroe,A,8,80
"Doe, Jo",12,,jdoe,A,,
"Poe, Al",13,,,B,,
"Student, Test",99,,0a1b2c,A and B,,
"""
    students = read_roster(save(tmp_path, text))
    assert [student.id for student in students] == ["007", "jdoe", "13"]
    assert students[0].lms == {
        "Student": "Roe, Zoë",
        "ID": "11",
        "SIS User ID": "007",
        "SIS Login ID": "zroe",
        "Section": "A",
    }


def warnings_about(path):
    warnings = []
    read_roster(path, reading=Reading(warn=warnings.append))
    return warnings


@pytest.mark.parametrize("name", ["brightspace", "canvas-class", "canvas-gradebook", "german"])
def test_exports(name):
    path = FILES / f"roster-{name}.csv"
    students = [(student.id, student.name) for student in read_roster(path)]
    assert (students, warnings_about(path)) == ([("1001", "A Sample"), ("1002", "B Sample")], [])


@pytest.mark.parametrize(("name", "student"), [("class", "A Sample"), ("gradebook", "Sample, A")])
def test_canvas_exports_keep_what_its_gradebook_needs(name, student):
    lms = read_roster(FILES / f"roster-canvas-{name}.csv")[0].lms
    assert (lms["Student"], lms["ID"], lms["SIS User ID"]) == (student, "501", "1001")


def test_split_names_are_canvas_only_with_its_row_of_points(tmp_path):
    header, row = "LastName,FirstName,ID,Section,Lab\n", "Doe,Jo,12,A,"
    assert read_roster(save(tmp_path, header + row))[0].lms == {}
    (jo,) = read_roster(save(tmp_path, header + ",,,,Manual Posting\nPoints Possible,,,,1\n" + row))
    assert jo.lms == {"Student": "Doe, Jo", "ID": "12", "Section": "A"}


def test_a_student_called_max():
    assert [student.id for student in read_roster(FILES / "roster-max.csv")] == ["A Sample", "Max"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("id,Opiskelija\n1,Jo Doe\nid,Opiskelija\n2,Al Poe", '--column name="HEADING"'),
        ("id,Vorname,FamN\n1,Jo,Doe", '--column last="HEADING"'),
        ("id,Surname,Called\n1,Doe,Jo", '--column first="HEADING"'),
        ("name,score\nJo,1\nMax,1\nAverage,1", "row 3: 'Max' is left out"),
    ],
)
def test_warnings(tmp_path, text, expected):
    (warning,) = warnings_about(save(tmp_path, text))
    assert expected in warning


def test_an_id_shown_with_a_thousands_separator(tmp_path):
    path = save_workbook(tmp_path, {"S": [["id", "name", "1a"], [(1001, "#,##0"), "Jo", 5]]})
    students = read_roster(path)
    assert students == [Student("1001", "Jo")]
    assert read_responses(path, students, ["1a"]).rows[0].student == students[0]


def test_moodle_export(tmp_path):
    text = """"First name","Last name","ID number",Institution,"Email address","Course total (Real)"
Zoë,Roe,007,,z@example.edu,-
Jo,Doe,,,j@example.edu,-
"""
    zoe, jo = read_roster(save(tmp_path, text))
    assert (zoe.id, zoe.name, jo.id) == ("007", "Zoë Roe", "j@example.edu")
    assert jo.lms == {"ID number": "", "Email address": "j@example.edu"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "B2,Al,", "row 4: the id 'B2' is already in row 3"),
        (CLEAN + ",Al Poe,", "row 4: 'Al Poe' has no id"),
        (CLEAN + "3,Poe, Al,a@example.edu", "row 4: it has 4 cells under 3 headings"),
        (CLEAN + "3,Poe, Al,", "row 4: 'Al' is not an e-mail address"),
        (CLEAN + "3,Poe, Al", "row 4: 'Al' is not an e-mail address"),
        (CLEAN + "1.23457E+11,Al,", "row 4: .* rounded number"),
        (CLEAN + "07-Mar,Al,", "row 4: .* date"),
        ("Student ID,Student number\n1,2", "both 'Student ID' and 'Student number'.*--column"),
        ("1,Jo\n2,Al", "no heading such as id.* starts with '1, Jo'"),
        pytest.param("A note\n" * 60 + CLEAN, "row 61: this header lies below", id="low"),
        pytest.param("Name:,ML\n" + "x\n" * 60 + CLEAN, "row 62: this header lies", id="titled"),
        ("id,name\n", "no students"),
        ("", "It is empty"),
    ],
)
def test_refusals(tmp_path, text, message):
    with pytest.raises(PencilMLError, match=message):
        read_roster(save(tmp_path, text))


def test_named_columns(tmp_path):
    path = save(tmp_path, "id,Tunnus,Nimi\n1,007,Jo")
    assert read_roster(path, {"id": "tunnus", "name": "Nimi"}) == [Student("007", "Jo")]
    with pytest.raises(PencilMLError, match="no column is headed 'Numero'"):
        read_roster(path, {"id": "Numero", "name": "Nimi"})
    with pytest.raises(PencilMLError, match="no 'age' column"):
        read_roster(path, {"age": "Nimi"})


def test_the_sheet_with_the_class_is_found(tmp_path):
    sheets = {
        "Old": [["id", "name"], [1, "Gone"]],
        "Empty": [],
        "About": [["Name"], ["Spring list"]],
        "Class": [["Class list"], [], ROWS[0], [(7, "000"), *ROWS[1][1:]], ROWS[2]],
    }
    assert read_roster(save_workbook(tmp_path, sheets, hidden=["Old"])) == CLASS


def test_two_class_lists_need_a_choice(tmp_path):
    dropped = [["id", "name"], [datetime.date(2026, 3, 7), "Al"]]
    path = save_workbook(tmp_path, {"Dropped": dropped, "Class": ROWS})
    with pytest.raises(PencilMLError, match="sheets 'Dropped' and 'Class'"):
        read_roster(path)
    assert read_roster(path, {"sheet": "Class"}) == CLASS
    with pytest.raises(PencilMLError, match=r"sheet 'Dropped', row 2: .* date"):
        read_roster(path, {"sheet": "Dropped"})
