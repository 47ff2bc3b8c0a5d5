"""Write the sheets, the solutions and the merged print file from the store."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pencilml._files import drafting
from pencilml._quiz.enrolment import described
from pencilml._quiz.folder import FIGURES, INSTRUCTOR, SHEETS, SOLUTIONS, save
from pencilml._quiz.issued import thaw
from pencilml._quiz.papers import paper_for
from pencilml._quiz.spec import Quiz
from pencilml._quiz.store import Store
from pencilml._storage.database import Frozen, to_json
from pencilml._tables import Student
from pencilml.render import join_pdfs, missing_glyphs, render, write_merged
from pencilml.render.markdown import PAGE_BREAK

MOST_IN_ONE_PDF = 1000
"""Students. PDFs are joined in memory."""

Files = dict[str, bytes]
"""By path within the quiz's folder."""
Due = list[tuple[Student, list[str]]]
"""Students, with the formats that they lack."""


class Job(NamedTuple):
    """One student's papers, as plain data that another process can take."""

    student: Student
    file_name: str
    frozen: Mapping[str, Frozen]
    formats: Sequence[str]


def papers_due(store: Store, formats: Sequence[str]) -> Due:
    rows = store.connection.execute("SELECT student, format, files FROM printed WHERE current")
    done = {
        (student, format)
        for student, format, files in rows
        if all((store.folder / file).is_file() for file in json.loads(files))
    }
    due = ((s, [f for f in formats if (s.id, f) not in done]) for s in store.students)
    return [(student, lacking) for student, lacking in due if lacking]


def render_all(quiz: Quiz, jobs: Sequence[Job]) -> list[dict[str, Files]]:
    """For each job, its files by format."""
    return [_render_student(quiz, job) for job in jobs]


def _render_student(quiz: Quiz, job: Job) -> dict[str, Files]:
    student, name, frozen, formats = job
    issued = {problem: thaw(columns) for problem, columns in frozen.items()}
    files: dict[str, Files] = {format: {} for format in formats}
    for place, solutions in ((SHEETS, False), (SOLUTIONS, True)):
        paper = paper_for(quiz, student, issued, solutions=solutions)
        for format in formats:
            rendered = render(paper, format, figure_prefix=f"{FIGURES}/{name}")
            made = {**rendered.attachments, f"{name}.{format}": rendered.content}
            files[format] |= {f"{place.as_posix()}/{file}": made[file] for file in made}
    return files


def save_papers(store: Store, student: Student, papers: Mapping[str, Files]) -> None:
    for format, files in papers.items():
        for file, content in files.items():
            save(store.folder / file, content)
        earlier = store.connection.execute(
            "SELECT value FROM printed, json_each(files) WHERE student = ? AND format = ?",
            [student.id, format],
        )
        for (file,) in earlier.fetchall():
            figure = Path(file)
            if file not in files and figure.parent in (SHEETS / FIGURES, SOLUTIONS / FIGURES):
                (store.folder / figure).unlink(missing_ok=True)
        store.connection.execute(
            "INSERT OR REPLACE INTO printed VALUES (?, ?, ?, 1)",
            [student.id, format, to_json(list(files))],
        )


def print_files(format: str, students: Sequence[Student]) -> dict[Path, Sequence[Student]]:
    """Each merged file, with the students in it."""
    size = MOST_IN_ONE_PDF if format == "pdf" else len(students)
    volumes = enumerate((students[i : i + size] for i in range(0, len(students), size)), 1)
    return {INSTRUCTOR / f"print{f'-{n}' * (n > 1)}.{format}": volume for n, volume in volumes}


def merge(store: Store, format: str, path: Path, students: Iterable[Student]) -> None:
    def sheet(student: Student) -> bytes:
        return (store.folder / SHEETS / f"{store.file_name(student.id)}.{format}").read_bytes()

    with drafting(store.folder / path) as draft, draft.open("wb") as output:
        if format == "pdf":
            join_pdfs(map(sheet, students), output)
        elif format == "md":
            link, moved = f"]({FIGURES}/".encode(), f"](../{SHEETS}/{FIGURES}/".encode()
            for index, content in enumerate(map(sheet, students)):
                output.write(PAGE_BREAK.encode() * (index > 0) + content.replace(link, moved))
        else:
            papers = (paper_for(store.quiz, s, store.issued(s.id)) for s in students)
            write_merged(papers, format, output)


def warn_of_glyphs(quiz: Quiz, due: Due, warn: Callable[[str], None]) -> None:
    heading = " ".join((quiz.title, quiz.date, quiz.duration, quiz.instructions))
    every_format = sorted({format for _, formats in due for format in formats})
    texts = [("the quiz's title or instructions", heading, every_format)]
    texts += [(described(student), student.name + student.id, formats) for student, formats in due]
    for owner, text, formats in texts:
        for format in formats:
            if not text.isascii() and (missing := missing_glyphs(text, format)):
                warn(
                    f"{owner}: the {format} fonts lack {' '.join(missing)}, so gaps or boxes show. "
                    "Add a spelling in Latin letters, or print from --format html."
                )
