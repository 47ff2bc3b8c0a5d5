"""A built quiz in a test's own folder, and the commands that grade it."""

import csv
import json

from support.commands import run

FRUIT = """title = "Quiz"
secret = "tests"
[[problems]]
family = "bayes-rule"
id = "fruit"
parts = ["evidence", "posteriors", "decision"]
points = 6
givens = { priors = [0.4, 0.6], table = [["3/4", "1/4"], ["1/4", "3/4"]], observed = 1 }
"""
"""Its parts are worth 2, 3 and 1."""
RIGHT = ["9/20", "2/3, 1/3", "w1"]
HEADER = ["id", "1a", "1b", "1c"]
CLASS = [["007", "Sample A"], ["1002", "Sample B"], ["1003", "Sample C"]]


class Term:
    def __init__(self, home, quiz=FRUIT, students=CLASS):
        self.home, self.out, self.quiz = home, home / "out", home / "quiz.toml"
        self.instructor = self.out / "instructor"
        self.quiz.write_text(quiz, "utf-8")
        self.build(students)

    def build(self, students):
        roster = self.write([["id", "name"], *students], "roster.csv")
        run("build", self.quiz, "--roster", roster, "--out", self.out, "--format", "md")

    def write(self, rows, name="responses.csv"):
        path = self.home / name
        path.parent.mkdir(exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return path

    def table(self, name):
        with (self.instructor / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    def edit(self, old, new):
        text = self.quiz.read_text("utf-8")
        assert old in text
        self.quiz.write_text(text.replace(old, new), "utf-8")

    def run(self, command, *arguments, status=0):
        return run(command, self.out, *arguments, status=status)

    def json(self, command, *arguments):
        return Graded(json.loads(self.run(command, *arguments, "--json").stdout))

    def grade(self, *rows, header=HEADER, name="responses.csv", options=()):
        responses = [self.write([header, *rows], name)] if rows else []
        return self.json("grade", *responses, *options)

    def files(self):
        found = (path for path in self.out.rglob("*") if path.is_file())
        return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in found}


class Graded(dict):
    @property
    def scores(self):
        return [student["score"] for student in self["students"]]

    @property
    def review(self):
        """Without the missing students, of whom most tests have some."""
        items = [(item["kind"], item["student"], item["label"]) for item in self["review"]]
        return [item for item in items if item[0] != "missing-student"]

    def part(self, student, label):
        (found,) = (entry for entry in self["students"] if entry["id"] == student)
        return next(part for part in found["parts"] if part["label"] == label)
