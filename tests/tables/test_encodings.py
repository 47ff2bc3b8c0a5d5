import codecs
from pathlib import Path

import pytest

from pencilml._files import read_settings
from pencilml._tables import Reading, Student, read_responses, read_roster
from pencilml.generator.errors import PencilMLError
from support.tables import save

CP1250 = Path(__file__).parents[1] / "data" / "files" / "roster-cp1250.csv"


def names(path, encoding=None):
    warnings = []
    students = read_roster(path, reading=Reading(encoding, warnings.append))
    return [student.name for student in students], warnings


def test_a_code_page_is_named_and_never_guessed():
    assert names(CP1250, "cp1250") == (["Przykład A", "Příklad B"], [])
    read, (warning,) = names(CP1250)
    assert read[0] == "Przyk³ad A"
    assert "'1001,Przyk³ad A' garbled" in warning
    assert "--encoding" in warning


@pytest.mark.parametrize(
    ("saved", "named"),
    [("cp1251", "cp1251"), ("utf-8", "cp1251"), ("utf-16", "cp1251"), ("utf-16-le", "utf-16-le")],
)
def test_unicode_stays_unicode_whatever_is_named(tmp_path, saved, named):
    assert names(save(tmp_path, "id,name\n1,Пример", encoding=saved), named) == (["Пример"], [])


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        ("name\nŤ".encode("cp1250"), None, "not text in Unicode or cp1252.*--encoding"),
        (b"name\n\xe9", "utf-8", "not text in Unicode or utf-8"),
        (b"name\nJo\0", None, "it has NUL bytes"),
        (codecs.BOM_UTF8 + b"name\n\xe9", None, "mixes UTF-8 with other bytes"),
    ],
)
def test_bytes_that_the_encoding_lacks(tmp_path, content, encoding, message):
    (tmp_path / "t.csv").write_bytes(content)
    with pytest.raises(PencilMLError, match=message):
        names(tmp_path / "t.csv", encoding)


def test_a_folder_gets_one_warning(tmp_path):
    for name, encoding in zip("abcd", ["cp1252", "utf-8", "cp1252", "cp1252"], strict=True):
        save(tmp_path, "name,1a\nZoë,5", f"{name}.csv", encoding)
    zoe, warnings = Student("1", "Zoë"), []
    rows = read_responses(tmp_path, [zoe], ["1a"], reading=Reading(warn=warnings.append)).rows
    assert [row.student for row in rows] == [zoe] * 4
    (warning,) = warnings
    assert "a.csv" in warning
    assert "2 more" in warning


def test_a_quiz_file_is_to_be_saved_as_utf_8(tmp_path):
    warnings = []
    path = save(tmp_path, 'title = "Prüfung"', "quiz.toml", "cp1252")
    assert read_settings(path, warnings.append) == {"title": "Prüfung"}
    assert warnings[0].endswith("garbled? Save it as UTF-8.")
