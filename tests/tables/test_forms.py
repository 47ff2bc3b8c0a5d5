from pathlib import Path

import pytest

from pencilml._grading.timestamps import in_time_order
from pencilml._tables import Place, Response, Student, read_responses, read_roster
from pencilml.generator.errors import PencilMLError
from support.tables import save

FILES = Path(__file__).parents[1] / "data" / "files"
CLASS = [Student("1", "A Sample", "a@example.org"), Student("2", "B Sample", "b@example.org")]
TIMES = "14.03.30 10:00:00;14.03.30 10:20:00"


@pytest.mark.parametrize("name", ["afternoon", "anonymous", "spanish"])
def test_sample_exports(name):
    students = read_roster(FILES / "roster.csv")
    rows = in_time_order(read_responses(FILES / f"forms-{name}.csv", students, ["1a"]).rows)
    last = {row.student.id: row.answers["1a"].text for row in rows}
    assert last == {"1001": "0.45", "1002": "0.45"}


@pytest.mark.parametrize(
    "text",
    [
        f"ID;Start;Ende;E-Mail;Name;1a;Punkte – 1a;Feedback – 1a\n1;{TIMES};b@example.org;;5;0;",
        f"Id;Début;Fin;Adresse;Nom;Nom1;1a;Points : 1a\n1;{TIMES};anonyme;;B Sample;5;0",
        f"Id;Inicio;Fin;Correo;Nombre;Nombre2;1a\n1;{TIMES};anónimo;;B Sample;5",
        f"序号;开始时间;完成时间;邮箱;名称;1a;分数 - 1a\n1;{TIMES};b@example.org;B Sample;5;0",
        f"Id;Alku;Loppu;Email;Name;First name;Last name;1a\n1;{TIMES};anonymous;;B;Sample;5",
        "Marca temporal;Usuario;Total;1a Halla;1a Halla [Puntuación];1a Halla [Comentarios]\n"
        "14.03.30 10:20:00;b@example.org;0 / 2;5;-- / 2;",
        "Отметка времени;Почта;1a;1a [Баллы]\n14.03.30 10:20:00;b@example.org;5;0",
    ],
)
def test_forms_in_any_language(tmp_path, text):
    (row,) = read_responses(save(tmp_path, text), CLASS, ["1a"]).rows
    assert (row.student, row.answers["1a"].text) == (CLASS[1], "5")
    assert row.timestamp == "14.03.30 10:20:00"


def test_outside_a_form_a_repeated_heading_needs_a_choice(tmp_path):
    with pytest.raises(PencilMLError, match="both '1a' and 'Corrected: 1a'"):
        read_responses(save(tmp_path, "id,1a,Corrected: 1a\n1,2,3"), CLASS, ["1a"])


def ordered(stamps):
    rows = [Response(None, "", Place(Path()), {}, stamp) for stamp in stamps]
    return [row.timestamp for row in in_time_order(rows)]


@pytest.mark.parametrize(
    ("pattern", "morning", "afternoon"),
    [
        ("2030/03/04 {time} {half} EST", "a.m.", "p.m."),
        ("2030/03/04 {time}\u202f{half} GMT-3", "a.\xa0m.", "p.\xa0m."),
        ("3/4/30 {time}{half}", "AM", "PM"),
        ("2030/03/04 {time} {half} GMT+9", "午前", "午後"),
        ("2030/03/04 {time} {half} GMT", "da manhã", "da tarde"),
        ("2030. 3. 4 {half} {time}", "오전", "오후"),
        ("2030/3/4 {half}{time}", "上午", "下午"),
    ],
)
def test_halves_of_the_day(pattern, morning, afternoon):
    times = [("12:05", morning), ("11:05", morning), ("12:05", afternoon), ("1:05", afternoon)]
    stamps = [pattern.format(time=f"{time}:00", half=half) for time, half in times]
    assert ordered(reversed(stamps)) == stamps


@pytest.mark.parametrize("zone", ["Z", "+01:00", " GMT+0100 (CET)", " Uhr"])
def test_a_zone_does_not_hide_the_time(zone):
    stamps = [f"2030-03-04T{time}{zone}" for time in ("09:00:00", "13:00:00")]
    assert ordered(reversed(stamps)) == stamps


def test_times_that_lost_their_format(tmp_path):
    text = "Id;Inicio;Fin;Nombre;1a\n"
    text += "1;47546,125;47546,875;B Sample;5\n2;47546,125;47546,375;B Sample;6"
    rows = in_time_order(read_responses(save(tmp_path, text), CLASS, ["1a"]).rows)
    assert [(row.student.id, row.answers["1a"].text) for row in rows] == [("2", "6"), ("2", "5")]


def test_an_unknown_word_after_the_time_leaves_the_order_alone():
    stamps = ["2030/03/04 11:05:00 dop. SEČ", "2030/03/04 1:05:00 odp. SEČ"]
    assert ordered(stamps) == stamps
