"""A hosted course with a clock of its own, and people who use it as a browser would."""

import csv
import html
import io
import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from urllib.parse import urlsplit

from jinja2 import BytecodeCache
from PIL import Image

from pencilml._catalogue import INSTALLED
from pencilml._course import read_course
from pencilml._host.host import open_host
from pencilml._host.web.site import create_site
from pencilml._lti.web import add_lti
from support.commands import run
from support.terms import FRUIT, Graded

QUIZ = (
    FRUIT
    + """[[problems]]
id = "why"
text = "Why does the prior matter?"
points = 4
answer = "It weights the likelihoods."
rubric = [{ points = 4, text = "Names the weighting" }]
"""
)
"""1a, 1b and 1c are worth 2, 3 and 1, and the written 2 is worth 4."""
RIGHT = {"1a": ["9/20"], "1b": ["2/3", "1/3"], "1c": ["w1"]}
SECRETS = ("0.45", "9/20", "It weights", "Names the weighting", "Worked solution")
ROSTER = "id,name,email\na1,Sample A,a@example.edu\nb2,Sample B,b@example.edu\nc3,Sample C,\n"
COURSE = """title = "Machine learning"
timezone = "Europe/Berlin"
[[groups]]
name = "Homework"
weight = 1
quizzes = ["hw"]
"""
WEEK = "opens = 2030-03-01T09:00:00\ndue = 2030-03-08T23:59:00\ncloses = 2030-03-10T23:59:00\n"
EXAM = 'opens = 2030-03-01T09:00:00\ncloses = 2030-03-01T11:00:00\nfeedback = "after-close"\n'


def at(text):
    """In Berlin in winter, unless it has an offset."""
    return datetime.fromisoformat(text if "+" in text else f"{text}+01:00").timestamp()


def build_course(home):
    for name, text in {"quiz.toml": QUIZ, "roster.csv": ROSTER, "course.toml": COURSE}.items():
        (home / name).write_text(text, "utf-8")
    files = home / "quiz.toml", "--roster", home / "roster.csv", "--out", home / "hw"
    run("build --format md", *files)


def copy_course(built, home, online):
    shutil.copytree(built, home, dirs_exist_ok=True)
    (home / "quiz.toml").write_text(QUIZ + ("" if online is None else f"[online]\n{online}"))
    with closing(sqlite3.connect(home / "hw/instructor/quiz.sqlite")) as db, db:
        db.execute("UPDATE quiz SET source = ?", [str(home / "quiz.toml")])


def links(course, *options):
    rows = csv.DictReader(io.StringIO(run("links", course, *options).stdout))
    return {row["id"]: row["link"] for row in rows}


def picture(size=(40, 30), format="JPEG", **options):
    Image.effect_noise(size, 60).convert("RGB").save(file := io.BytesIO(), format, **options)
    return file.getvalue()


@contextmanager
def hosting(course, *options, **streams):
    """`pencilml host` in a process of its own. Yields that and its address."""
    command = [sys.executable, "-m", "pencilml", "host", course, *map(str, options)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **streams) as server:
        try:
            yield server, re.search(r"(http\S+)/ ", server.stdout.readline())[1]
        finally:
            server.kill()


class _Compiled(BytecodeCache):
    """Templates are compiled once for all tests."""

    def __init__(self):
        self.code = {}

    def load_bytecode(self, bucket):
        bucket.code = self.code.get(bucket.key)

    def dump_bytecode(self, bucket):
        self.code[bucket.key] = bucket.code


_COMPILED = _Compiled()


class School(ExitStack):
    def __init__(self, home):
        super().__init__()
        self.home, self.course, self.out = home, home / "course.toml", home / "hw"
        self.now = at("2030-03-01T09:30")

    def start(self, path=None, url="http://localhost"):
        self.close()
        course = read_course(path or self.course)
        self.host = self.enter_context(open_host(course, INSTALLED, url, lambda note: None))
        self.host.clock = lambda: self.now
        self.site = create_site(self.host)
        self.tool = add_lti(self.site, self.host)
        self.site.jinja_env.bytecode_cache = _COMPILED
        self.quiz = next(iter(self.host.quizzes.values()))
        return self

    def account(self, id):
        return self.host.accounts.store.put("student", {id: f"Sample {id[0].upper()}"})[0]

    def student(self, id="a1"):
        """They have opened their link, and then the quiz."""
        student = Person(self, self.host.accounts.link(self.account(id)))
        student.opens()
        return student

    def staff(self):
        return Person(self, self.host.accounts.link(self.host.accounts.staff("Tutor")))

    def grades(self, *arguments):
        return Graded(json.loads(run("grade --json", self.out, *arguments).stdout))

    def scores(self, student=0):
        return {p["label"]: p["score"] for p in self.grades()["students"][student]["parts"]}


def text_of(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


class Person:
    def __init__(self, school, link=None):
        self.school, self.token, self.slots = school, "", {}
        self.client = school.site.test_client()
        if link:
            self.get(urlsplit(link).path)

    def get(self, path, status=200):
        return self._read(self.client.get(path, follow_redirects=True), status)

    def post(self, path, status=200, **form):
        data = {"csrf_token": self.token} | {k.replace("_", "-"): v for k, v in form.items()}
        return self._read(self.client.post(path, data=data, follow_redirects=True), status)

    def _read(self, response, status):
        assert response.status_code == status, text_of(response.text)
        self.html = response.text
        if token := re.search(r'name="csrf_token" value="(.+?)"', self.html):
            self.token = token[1]
        self.slots |= re.findall(r'data-label="(\w+)" data-slot="(.+?)"', self.html)
        return text_of(self.html)

    def opens(self):
        return self.get("/quizzes/hw")

    def does(self, action, status=200, **form):
        return self.post(f"/quizzes/hw/{action}", status, **form)

    def script(self, action, status=200, **request):
        headers = {"X-CSRFToken": self.token}
        response = self.client.post(f"/quizzes/hw/{action}", headers=headers, **request)
        assert response.status_code == status, response.text
        return response.json

    def saves(self, label, *texts, typed=None):
        """Returns the receipt."""
        self.school.now += 0.01
        sent = {"slot": self.slots[label], "texts": texts, "at": typed or self.school.now}
        return self.script("outbox", json={"answers": [sent]})["answers"][0]

    def clock(self):
        return self.script("outbox", json={"answers": []})["clock"]

    def checks(self, label, *texts, status=200):
        """Returns what the page then says of the part."""
        self.school.now += 0.01
        sent = {"slot": self.slots[label], "texts": texts, "at": self.school.now}
        reply = self.script("check", status, json={"answers": [sent]})
        if status != 200:
            return reply["refused"]
        return text_of(f"{reply['note']} {reply['parts'][self.slots[label]]['news']}")

    def sends_photo(self, content, label="2", status=200):
        data = {"slot": self.slots[label], "photo": (io.BytesIO(content), "page.jpg")}
        return self.script("photos", status, data=data)

    def gives(self, id, action="extend", status=200, **form):
        """As staff."""
        number = self.school.account(id).number
        return self.post(f"/staff/quizzes/hw/students/{number}/{action}", status, **form)

    def releases(self, choice="release"):
        return self.post("/staff/quizzes/hw/results", choice=choice)
