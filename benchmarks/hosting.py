"""A class opens a quiz at `pencilml host` within a minute, and then answers on and on.

The server is a process of its own on this machine's loopback, and shares the cores with the class.
Each student sends the requests of a browser with an empty cache, each on a new connection, as the
server asks. Every answer is checked, and four in ten are wrong. Half are autosaved first, as
happens when the typing stops before Enter is pressed.

After the first stage, the class answers ever faster until the server misses its target. At the end
the server is killed, and every answer that it acknowledged is looked for in the store.
"""

import asyncio
import csv
import json
import random
import re
import socket
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import click
import psutil

from measure import header, row
from pencilml._catalogue import INSTALLED
from pencilml._grading.gradebook import open_gradebook
from pencilml._grading.work import load_work
from pencilml._host.boxes import boxes_of
from pencilml.render.form import fields

QUIZ = """title = "Load"
secret = "load"
problems = [
    { family = "bayes-rule" }, { family = "gaussian-boundary" }, { family = "hmm-paths" },
    { family = "pca" },
]
[online]
minutes = 90
"""
BROWSER = {
    "Connection": "keep-alive",
    "User-Agent": "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/140.0.0.0 Safari/537.36",
    "sec-ch-ua": '"Chromium";v="140", "Not=A?Brand";v="24"',
    "sec-ch-ua-mobile": "?0",
    "sec-ch-ua-platform": '"Linux"',
    "Accept": "*/*",
    "Accept-Encoding": "gzip, deflate, br, zstd",
    "Accept-Language": "en-US,en;q=0.9",
    "Sec-Fetch-Site": "same-origin",
    "Sec-Fetch-Mode": "cors",
    "Sec-Fetch-Dest": "empty",
}
PAPER = "/quizzes/quiz"
PENCILML = [sys.executable, "-m", "pencilml"]
MOST_SECONDS, MOST_MEGABYTES, PATIENCE = 0.3, 500, 15
FASTER = (1.5, 2, 3, 4, 6)


class Stage:
    def __init__(self, server: psutil.Process) -> None:
        self.seconds: defaultdict[str, list[float]] = defaultdict(list)
        self.errors: list[str] = []
        self.server, self.cpu_before = server, sum(server.cpu_times()[:2])

    def percentile(self, *kinds: str) -> float:
        seconds = sorted(each for kind in kinds or self.seconds for each in self.seconds[kind])
        return seconds[int(0.95 * len(seconds))] if seconds else float("inf")

    def report(self, work: str, target: str) -> bool:
        """By the worst kind of request, so that quick files cannot hide slow pages."""
        count = sum(map(len, self.seconds.values()))
        cpu = (sum(self.server.cpu_times()[:2]) - self.cpu_before) / max(count, 1)
        kinds = ", ".join(f"{kind} {1000 * self.percentile(kind):.0f}" for kind in self.seconds)
        is_met = not self.errors and max(map(self.percentile, self.seconds)) < MOST_SECONDS
        errors = f"{len(self.errors)} errors" + "".join(f" ({e})" for e in self.errors[:1])
        measured = f"{count:,} requests at {1000 * cpu:.1f} ms of CPU, {errors}; 95% in ms: {kinds}"
        row(work, measured, target, is_met)
        return is_met


async def exchange(port: int, request: bytes) -> str:
    """On a bare socket, since streams would take more of the cores from the server."""
    loop, chunks = asyncio.get_running_loop(), []
    with socket.socket() as connection:
        connection.setblocking(False)
        async with asyncio.timeout(PATIENCE):
            await loop.sock_connect(connection, ("127.0.0.1", port))
            await loop.sock_sendall(connection, request)
            while chunk := await loop.sock_recv(connection, 1 << 18):
                chunks.append(chunk)
    return b"".join(chunks).decode("latin-1")


class Student:
    def __init__(self, link: str, parts: list[tuple], is_checking: bool) -> None:
        self.is_checking = is_checking
        self.url, self.parts, self.luck = urlsplit(link), parts, random.Random(parts[0][0])
        self.headers = BROWSER | {"Host": self.url.netloc, "Referer": f"http://{self.url.netloc}/"}
        self.fetched: set[str] = set()
        self.acknowledged: set[tuple[str, float]] = set()

    async def ask(self, stage: Stage, kind: str, path: str, body: str | None = None) -> str:
        lines = [f"{'GET' if body is None else 'POST'} {path} HTTP/1.1"]
        lines += [f"{name}: {value}" for name, value in self.headers.items()]
        if body is not None:
            media = "json" if body.startswith("{") else "x-www-form-urlencoded"
            lines += [f"Content-Type: application/{media}", f"Content-Length: {len(body)}"]
        start = time.perf_counter()
        reply = await exchange(self.url.port, "\r\n".join([*lines, "", body or ""]).encode())
        stage.seconds[kind].append(time.perf_counter() - start)
        if reply[9:12] not in ("200", "303"):
            raise OSError(f"{kind}: {reply[:30]!r}")
        return reply

    async def open(self, stage: Stage, kind: str, path: str) -> str:
        """A page, and the files that it needs. A font is fetched once there is a formula."""
        page = await self.ask(stage, kind, path)
        files = set(re.findall(r'"(/files/[^"]+)"', page))
        if "<math" in page:
            files.add(f"{min(files).rpartition('/')[0]}/math.woff2")
        for file in files - self.fetched:
            await self.ask(stage, "files", file)
        self.fetched |= files
        return page

    async def arrive(self, stage: Stage) -> None:
        signed_in = await self.ask(stage, "pages", self.url.path)
        self.headers["Cookie"] = re.search(r"Set-Cookie: (.+?);", signed_in)[1]
        await self.open(stage, "pages", "/quizzes")
        token = re.search('data-token="(.+?)"', await self.open(stage, "pages", PAPER))[1]
        await self.ask(stage, "pages", f"{PAPER}/start", f"csrf_token={token}")
        assert self.parts[0][0] in await self.open(stage, "papers", PAPER)
        self.headers["X-CSRFToken"] = token

    async def answer(self, stage: Stage) -> None:
        self.parts.append(self.parts.pop(0))
        slot, texts, options = self.parts[-1]
        if self.luck.random() < 0.4:
            texts = [self.luck.choice(options or [f"{self.luck.random():.3f}"]) for _ in texts]
        sent = {"slot": slot, "texts": texts, "at": time.time()}
        is_saved_first = self.luck.random() < 0.5 or not self.is_checking
        routes = [("saves", "outbox")] * is_saved_first + [("checks", "check")] * self.is_checking
        for kind, route in routes:
            reply = await self.ask(stage, kind, f"{PAPER}/{route}", json.dumps({"answers": [sent]}))
            if json.loads(reply.partition("\r\n\r\n")[2])["answers"][0]["state"] != "saved":
                raise OSError("an answer was refused")
            self.acknowledged.add((slot, sent["at"]))

    async def work(self, stage: Stage, first: float, every: float, end: float) -> None:
        """Their times are fixed beforehand, so a slow server gets no less to do."""
        while first < end:
            await asyncio.sleep(first - time.monotonic())
            try:
                await (self.answer if "X-CSRFToken" in self.headers else self.arrive)(stage)
            except OSError as error:
                stage.errors.append(str(error) or type(error).__name__)
            first += every
            if time.monotonic() > end + PATIENCE:
                return


async def run_stage(
    server: psutil.Process, students: list[Student], spread: float, every: float, seconds: float
) -> Stage:
    stage, now, luck = Stage(server), time.monotonic(), random.Random(0)
    firsts = (now + spread * luck.random() for _ in students)
    await asyncio.gather(*(s.work(stage, next(firsts), every, now + seconds) for s in students))
    return stage


def build(home: Path, count: int, feedback: str) -> dict[str, list[tuple]]:
    """For each student, each part's slot with its right texts and its options."""
    (home / "quiz.toml").write_text(f'{QUIZ}feedback = "{feedback}"')
    (home / "roster.csv").write_text("id,name\n" + "".join(f"s{n},S {n}\n" for n in range(count)))
    command = ["build", "quiz.toml", "--roster", "roster.csv", "--out", "quiz", "--format", "md"]
    subprocess.run([*PENCILML, *command], cwd=home, check=True, capture_output=True)
    with open_gradebook(home / "quiz", INSTALLED) as book:
        return {
            sitting.id: [
                (box.slot, fields.to_fields(q, box.key.shown, box.key.read_as), list(q.options))
                for box in boxes_of(load_work(book, sitting))
                for q in [box.question]
            ]
            for sitting in book.sittings
        }


def lost_answers(home: Path, students: list[Student]) -> int:
    query = "SELECT sitting || '-' || draw || '-' || part, stamp FROM responses"
    with closing(sqlite3.connect(home / "quiz/instructor/quiz.sqlite")) as db:
        stored = set(db.execute(query))
    return sum(len(student.acknowledged - stored) for student in students)


def peak_megabytes(server: psutil.Process) -> float:
    """Where the system keeps no peak, the present size."""
    status = Path(f"/proc/{server.pid}/status")
    peak = status.exists() and re.search(r"VmHWM:\s*(\d+)", status.read_text())
    return int(peak[1]) / 1024 if peak else server.memory_info().rss / 2**20


@click.command(help=__doc__)
@click.option("--students", "count", type=click.IntRange(1, 5000), default=2000, show_default=True)
@click.option("--arrive", default=60.0, show_default=True, help="Seconds in which they all come.")
@click.option("--every", default=20.0, show_default=True, help="Seconds between their answers.")
@click.option("--seconds", default=180.0, show_default=True, help="Of the first stage.")
@click.option("--faster", default=20.0, show_default=True, help="Seconds of each later stage.")
@click.option("--exam", is_flag=True, help="Verdicts come after the close, so nothing is checked.")
def main(
    count: int, arrive: float, every: float, seconds: float, faster: float, exam: bool
) -> None:
    with TemporaryDirectory() as name:
        parts, home = build(Path(name), count, "after-close" if exam else "instant"), Path(name)
        command = [*PENCILML, "host", "quiz", "--port", "0"]
        with psutil.Popen(command, cwd=home, stdout=subprocess.PIPE) as server:
            try:
                server.stdout.readline()
                table = subprocess.check_output([*PENCILML, "links", "quiz"], cwd=home, text=True)
                rows = csv.DictReader(table.splitlines())
                students = [Student(own["link"], parts[own["id"]], not exam) for own in rows]
                header()
                stage = asyncio.run(run_stage(server, students, arrive, every, seconds))
                work = f"{count:,} students come in {arrive:g} s, and answer every {every:g} s"
                is_met = stage.report(work, f"no error, under {1000 * MOST_SECONDS:g} ms")
                peak = peak_megabytes(server)
                row("Memory", f"{peak:.0f} MB", f"{MOST_MEGABYTES} MB", peak < MOST_MEGABYTES)
                for pause in (every / times for times in FASTER if faster):
                    if is_met:
                        stage = asyncio.run(run_stage(server, students, pause, pause, faster))
                        is_met = stage.report(f"{count / pause:.0f} answers a second", "")
            finally:
                server.kill()
        lost, sent = lost_answers(home, students), sum(len(own.acknowledged) for own in students)
        row("Answers lost to a kill", f"{lost} of {sent:,}", "none", not lost)


if __name__ == "__main__":
    main()
