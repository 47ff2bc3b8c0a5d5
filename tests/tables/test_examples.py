import re
from pathlib import Path

from pencilml._tables import read_responses, read_roster
from support.tables import save

PAGE = Path(__file__).parents[2] / "docs" / "files.md"


def test_the_files_that_the_manual_shows(tmp_path):
    for name, text in re.findall(r'```csv title="(.+?)"\n(.*?)```', PAGE.read_text("utf-8"), re.S):
        save(tmp_path, text, name)
    students = read_roster(tmp_path / "roster.csv")
    for name, ids in (("responses.csv", ["007", "008"]), ("answers", ["007"])):
        rows = read_responses(tmp_path / name, students, ["1a", "1b"]).rows
        assert [row.student.id for row in rows] == ids
        assert [cell.text for cell in rows[0].answers.values()] == ["3/7", "[1, -2]"]
