"""Files just past their real limits, each given to a command under a cap on memory and time.

A row is met if the command names the limit and leaves the quiz's store as it was, but for a
scan's good pages. Linux only.
"""

import io
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from measure import header, row

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from support.bad_scans import BAD_FILES, LARGE_PAGES

Maker = Callable[[Path], object]
PENCILML = (sys.executable, "-m", "pencilml")
MOST_BYTES, MOST_SECONDS = 1_000_000_000, 10
STORE = Path("quiz/instructor/quiz.sqlite")
QUIZ = '[[problems]]\nid = "proof"\ntext = "Prove it."\n'
ANSWER_FILE = b'{"format": "pencilml-answers"'
FAMILY = '+++\ntitle = "Own"\nminutes = 1\n[givens]\n{}\n[[parts]]\nid = "y"\nvalue = "{}"\n+++\n'
SECTIONS = "# statement\n{}\n# prompt y\nFind it.\n# hint y\nAdd.\n# solution y\nAdd.\n"
GIVEN = "x{} = {{ from = 1, to = 9 }}\n"


class Case(NamedTuple):
    name: str
    file: str
    make: Maker
    command: str
    message: str


def text(content: Callable[[], str]) -> Maker:
    return lambda path: path.write_text(content())


def empty(size: int) -> Maker:
    return lambda path: (path.touch(), os.truncate(path, size))


def zipped(members: Iterable[bytes], ending: str = "json") -> bytes:
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for number, member in enumerate(members):
            archive.writestr(f"{number}.{ending}", member)
    return content.getvalue()


def many_files(path: Path) -> None:
    path.mkdir()
    for number in range(25_001):
        (path / f"{number}.csv").touch()


def family(givens: int = 1, value: str = "x0+9", statement: str = "Add.") -> Maker:
    head = FAMILY.format("".join(map(GIVEN.format, range(givens))), value)
    return text(lambda: head + SECTIONS.format(statement))


def long_course(path: Path) -> None:
    quizzes = [f"quiz-{number}" for number in range(201)]
    for quiz in quizzes:
        shutil.copytree("quiz", quiz)
    path.write_text(f'[[groups]]\nname = "All"\nweight = 1\nquizzes = {quizzes}')


SCAN, GRADE, MARK = "scan quiz {}", "grade quiz {}", "grade quiz --marks {}"
SHOW, BUILD, TOTAL = "show own --families .", "build {} --versions 1 --out other", "totals {}"
CASES = [
    *(Case(f"Scan {name}", name, write, SCAN, said) for name, (write, said) in BAD_FILES.items()),
    *(Case(f"Scan {name}", name, write, SCAN, "pixels") for name, write in LARGE_PAGES.items()),
    Case(
        "An answer file's size",
        "a.json",
        lambda path: path.write_bytes(ANSWER_FILE.ljust(10_000_001)),
        GRADE,
        "10,000,000 bytes",
    ),
    Case(
        "A zip's size, unpacked",
        "a.zip",
        lambda path: path.write_bytes(zipped([ANSWER_FILE.ljust(9_600_000)] * 21)),
        GRADE,
        "200,000,000 unpacked bytes",
    ),
    Case(
        "The size of a zip in a zip",
        "a.zip",
        lambda path: path.write_bytes(zipped([bytes(200_000_001)], "zip")),
        GRADE,
        "200,000,000 unpacked bytes",
    ),
    Case(
        "A zip's files",
        "a.zip",
        lambda path: path.write_bytes(zipped([b""] * 25_001)),
        GRADE,
        "25,000 files",
    ),
    Case(
        "Zips in zips",
        "a.zip",
        lambda path: path.write_bytes(zipped([zipped([zipped([b""])], "zip")], "zip")),
        GRADE,
        "2 zips deep",
    ),
    Case("A folder's files", "folder", many_files, GRADE, "25,000 files"),
    Case("A marks file's size", "a.csv", empty(50_000_001), MARK, "50,000,000 bytes"),
    Case("Its rows", "a.csv", text(lambda: "id,1\n" + "v001,1\n" * 50_001), MARK, "50,000 rows"),
    Case(
        "A comment in it",
        "a.csv",
        text(lambda: f"id,1,1 comment\nv001,1,{'a' * 2001}"),
        MARK,
        "2,000 characters",
    ),
    Case("A family's size", "own.md.j2", family(statement=" " * 10**6), SHOW, "1,000,000 bytes"),
    Case("Its givens", "own.md.j2", family(givens=51), SHOW, "limit of 50"),
    Case("An expression", "own.md.j2", family(value="x0+" + "1" * 498), SHOW, "500 characters"),
    Case("Its loops", "own.md.j2", family(statement="<< range(1001) >>"), SHOW, "limit of 1,000"),
    Case("A formula", "own.md.j2", family(statement=f"${'x' * 20_001}$"), SHOW, "20,000"),
    Case("A quiz file's size", "a.toml", empty(1_000_001), BUILD, "1,000,000 bytes"),
    Case("A course file's size", "a.toml", empty(1_000_001), TOTAL, "1,000,000 bytes"),
    Case("Its quizzes", "a.toml", long_course, TOTAL, "200 quizzes"),
]


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))


def make(number: int) -> None:
    CASES[number].make(Path(CASES[number].file))


def attempt(number: int, case: Case) -> None:
    with ProcessPoolExecutor(1) as pool:  # A command's memory would count what this process held.
        pool.submit(make, number).result()
    before = STORE.read_bytes()
    command = [*PENCILML, *case.command.format(case.file).split()]
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, preexec_fn=cap)
        _, status, usage = os.wait4(process.pid, 0)
        output.seek(0)
        said = output.read()
    is_refused = os.waitstatus_to_exitcode(status) == 1 and "Traceback" not in said
    is_kept = case.file in LARGE_PAGES or STORE.read_bytes() == before
    met = is_refused and case.message in said and is_kept
    measured = f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss / 1000:.0f} MB"
    row(case.name, measured, f"{MOST_SECONDS} s, {MOST_BYTES // 10**6:,} MB", met)
    if not met:
        print(said[-1000:], file=sys.stderr)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        Path("quiz.toml").write_text(QUIZ)
        build = [*PENCILML, "build", "quiz.toml", "--versions", "1", "--out", "quiz"]
        subprocess.run(build, check=True, capture_output=True)
        for number, case in enumerate(CASES):
            attempt(number, case)


if __name__ == "__main__":
    header()
    main()
