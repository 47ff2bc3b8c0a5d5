"""What is sent to the class server, or set for it, just past each limit."""

import socket
import struct
from urllib.parse import urlsplit

import pytest

from pencilml._host.web import limits
from pencilml._lti.web import LAUNCHES
from support.commands import run
from support.hosting import at, copy_course, hosting, picture
from support.platform import TEACHER


def claiming(width, height, **options):
    """A JPEG with far too few pixels in it, which only reading them would show."""
    jpeg, size = picture((40, 30), **options), struct.Struct(">HH")
    return jpeg.replace(size.pack(30, 40), size.pack(height, width), 1)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
def test_photos(hosted):
    student = hosted().student()

    def refusal(content, status=409):
        return student.sends_photo(content, status=status)["refused"]

    student.sends_photo(picture().ljust(20_000_000, b"\0"))
    assert "20,000,000 bytes" in refusal(picture().ljust(20_000_001, b"\0"))
    assert "20,010,000 bytes" in refusal(bytes(20_010_000), 413)
    assert "120,000,000 pixels" in refusal(claiming(12_000, 10_001))
    assert "25,000,000 pixels" in refusal(claiming(5000, 5001, progressive=True))
    webp = picture(format="WEBP").replace(
        struct.pack("<HH", 40, 30), struct.pack("<HH", 13_001, 1000)
    )
    assert "13,000,000 pixels" in refusal(webp)
    for width in range(1, 6):
        student.sends_photo(picture((width, 9)))
    assert "at most 6 photos" in refusal(picture())


def test_answers_and_requests(hosted):
    school = hosted()
    student, staff = school.student(), school.staff()
    text = {"data": " " * 262_145, "content_type": "application/json"}
    assert "262,144 bytes" in student.script("outbox", 413, **text)["refused"]
    many = [{"slot": str(number), "texts": [], "at": 1} for number in range(1001)]
    assert "1,000 answers" in student.script("outbox", 409, json={"answers": many})["refused"]
    student = school.student("b2")
    student.post("/quizzes/hw", more="x" * 900_000)
    assert "1,000,000 bytes" in student.post("/quizzes/hw", 413, more="x" * 1_000_000)
    assert "Wait a little" in student.post("/quizzes/hw", 429, more="x" * 100_000)
    assert "10,080" in staff.gives("a1", status=409, minutes="10081")
    assert "100" in staff.gives("a1", status=409, tries="101")
    assert "400" in staff.gives("a1", "extra-time", 409, percent="401")


def test_rates_of_photos_and_practice(hosted):
    school = hosted()
    student = school.student()
    for _ in range(limits.PHOTOS.amount):
        student.sends_photo(b"", status=409)
    student.sends_photo(picture(), status=429)
    for _ in range(limits.DRAWS.amount):
        student.get("/quizzes/hw/practice/1/1", 409)
    student.get("/quizzes/hw/practice/1/1", 429)
    school.now = at("2030-03-11T12:00")
    assert "2,000" in student.does("regrade", 409, label="1a", text="x" * 2001)


def test_the_server_reads_no_huge_request(built_course, tmp_path):
    copy_course(built_course, tmp_path, "")
    with hosting(tmp_path / "hw", "--port", 0) as (_, address):
        for header, status in [("Content-Length: 40000001", 413), ("A: " + "a" * 65_536, 431)]:
            with socket.create_connection(("127.0.0.1", urlsplit(address).port), 15) as connection:
                connection.sendall(f"POST / HTTP/1.1\r\n{header}\r\n\r\n".encode())
                assert int(connection.recv(12)[9:]) == status


def test_a_platforms_settings(built_course, tmp_path):
    copy_course(built_course, tmp_path, "")
    usual = "--moodle http://127.0.0.1 --client-id x --deployment 1"
    for more, limit in [
        ("--deployment 2 " * 100, "100 values"),
        (f"--client-id {'x' * 2001}", "2,000 characters"),
        (f"--site http://127.0.0.1/{'x' * 1984}", "2,000 characters"),
        (f"--url http://127.0.0.1/{'x' * 484}", "500 characters"),
    ]:
        assert limit in run(f"lti {usual} {more}", tmp_path / "hw", status=2).stderr
    assert not (tmp_path / "hw/instructor/host.sqlite").exists()


def test_what_a_platform_sends(connected, monkeypatch):
    platform = connected()
    teacher = platform.launch(TEACHER)
    assert "262,144 bytes" in teacher.post("/lti/launch", 413, id_token="x" * 262_144)
    assert "names no user" in platform.launch({"sub": "x" * 2001}, 403).page
    teacher.post("/staff/lti/matches", more="x" * 4_999_000)
    assert "5,000,000 bytes" in teacher.post("/staff/lti/matches", 413, more="x" * 5_000_000)
    crowd = [{"user_id": number, "roles": ["Learner"]} for number in range(20_001)]
    for page, limit in [({"members": crowd}, "20,000 students"), (" " * 10_000_001, "10,000,000")]:
        platform.upsets["members"] = [(200, page, {})]
        teacher.post("/staff/lti/courses/1/roster")
        platform.after()
        assert limit in teacher.get("/staff/lti")
    assert len(platform.school.grades()["students"]) == 3
    monkeypatch.setattr(LAUNCHES, "amount", 1)
    platform.launch(TEACHER)
    platform.launch(TEACHER, 429)
