"""Write the sheets, the solutions and the merged print file from the store."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, starmap
from pathlib import Path
from typing import Any, NamedTuple

from pencilml._files import drafting
from pencilml._quiz.built import BuiltQuiz, student_of
from pencilml._quiz.folder import (
    FEEDBACK,
    FIGURES,
    INSTRUCTOR,
    SHEETS,
    SOLUTIONS,
    save,
    write_keys,
    write_marks,
    write_responses,
)
from pencilml._quiz.homework import homework_for
from pencilml._quiz.issued import thaw
from pencilml._quiz.marking_key import key_file, write_key
from pencilml._quiz.naming import described
from pencilml._quiz.notation import in_notation
from pencilml._quiz.own_issued import as_set
from pencilml._quiz.papers import paper_for
from pencilml._quiz.printed_pages import stamp_for, stored_layout
from pencilml._quiz.reporter import Reporter
from pencilml._quiz.spec import Quiz
from pencilml._storage.database import Frozen
from pencilml._storage.quiz import Sitting
from pencilml._storage.quiz.printouts import Printed, Printout
from pencilml._workers import BATCH, workers_for
from pencilml.render import join_pdfs, missing_glyphs, render, write_merged
from pencilml.render.layout import Stamp
from pencilml.render.markdown import PAGE_BREAK
from pencilml.render.source import PIECE

MOST_IN_ONE_PDF = 1000
"""Students. PDFs are joined in memory."""

Files = dict[str, bytes]
"""By path within the quiz's folder."""
Due = list[tuple[Sitting, list[str]]]
"""Sittings, with the formats that they lack."""

_SECONDS = {"md": 0.001, "tex": 0.005, "html": 0.005, "pdf": 0.023}
"""Rough costs for one student's problem, to decide how many processes are worth starting."""


class Job(NamedTuple):
    """One student's papers, as plain data that another process can take."""

    sitting: Sitting
    frozen: Mapping[str, Frozen]
    formats: Sequence[str]
    draws: Mapping[str, int]
    stamp: Stamp | None
    secret: str


class Made(NamedTuple):
    """One student's sheet and solutions in one format."""

    files: Files
    printing: str | None = None
    layout: Any = None


def print_papers(built: BuiltQuiz, report: Reporter) -> None:
    """Bring the folder's papers, print files, keys and blank workbook up to date."""
    begun: set[Printout] = set()
    built.afresh(partial(_print, built, report, begun))


def _print(built: BuiltQuiz, report: Reporter, begun: set[Printout]) -> None:
    """What an overtaken try had `begun` may have been written over newer papers."""
    with built.reading():
        formats, printed = built.store.printouts.formats(), built.store.printouts.papers()
    done = {
        printout
        for printout, (files, is_current, _) in printed.items()
        if is_current and all((built.folder / file).is_file() for file in files)
    } - begun
    kept = [*built.sittings, *built.ended("replaced")]
    lacking = ((s, [f for f in formats if (s.number, f) not in done]) for s in kept)
    due = [(sitting, own) for sitting, own in lacking if own]
    begun.update((sitting.number, format) for sitting, own in due for format in own)
    _warn_of_glyphs(built.quiz, due, report.warn)
    written = dict(_write(built, due, report))
    for printout in written.keys() & printed.keys():
        remove_printed(
            built.folder, set(printed[printout].files).difference(written[printout].files)
        )
    for format in formats:
        for path, sittings in print_files(format, built.sittings).items():
            if (
                any((s.number, format) in written for s in sittings)
                or not (built.folder / path).exists()
            ):
                _merge(built, format, path, report.track("Merging", sittings, len(sittings)))
        if (
            any(own == format for _, own in written)
            or not (built.folder / key_file(format)).exists()
        ):
            write_key(built, format, report)
    write_keys(built)
    write_marks(built)
    write_responses(built, report.warn)
    # Papers count as written only once the print file holds them too.
    with built.writing():
        built.store.printouts.record_papers(written)


def _write(built: BuiltQuiz, due: Due, report: Reporter) -> Iterator[tuple[Printout, Printed]]:
    def job(sitting: Sitting, formats: Sequence[str]) -> Job:
        with built.reading():
            draws = {name: draw.number for name, draw in built.draws(sitting).items()}
            frozen = {name: built.store.papers.frozen(draw) for name, draw in draws.items()}
        stamp = stamp_for(built.secret, sitting, draws) if built.quiz.has_codes else None
        return Job(sitting, frozen, formats, draws, stamp, built.secret)

    seconds = len(built.quiz.problems) * sum(_SECONDS[format] for _, own in due for format in own)
    with workers_for(seconds) as workers:
        rendered = workers.map_batches(partial(render_all, built.quiz), starmap(job, due), len(due))
        papers = (
            (sitting.number, format, made)
            for (sitting, _), own in zip(
                due, report.track("Writing", rendered, len(due)), strict=True
            )
            for format, made in own.items()
        )
        while batch := list(islice(papers, BATCH)):
            # No sheet may reach the disk with a code that the store does not know.
            if coded := [(n, made.printing, made.layout) for n, _, made in batch if made.printing]:
                with built.writing():
                    for printing in coded:
                        built.store.printings.add(*printing)
            for number, format, made in batch:
                for file, content in made.files.items():
                    save(built.folder / file, content)
                yield (number, format), Printed(list(made.files), printing=made.printing)


def render_all(quiz: Quiz, jobs: Sequence[Job]) -> list[dict[str, Made]]:
    """For each job, by format."""
    return [dict(_render_student(quiz, job)) for job in jobs]


def _render_student(quiz: Quiz, job: Job) -> Iterator[tuple[str, Made]]:
    name = job.sitting.file
    specs = (spec for spec in quiz.problems if spec.id in job.frozen)
    issued = {s.id: as_set(thaw(in_notation(job.frozen[s.id], s.notation)), s) for s in specs}
    sheet, solved = (paper_for(quiz, job.sitting, issued, solutions=s) for s in (False, True))
    for format in job.formats:
        stamped = replace(sheet, stamp=job.stamp) if format == "pdf" else sheet
        if format == "html":
            stamped = replace(sheet, homework=homework_for(job.secret, quiz, job.sitting, issued))
        made = Made({})
        for place, paper in ((SHEETS, stamped), (SOLUTIONS, solved)):
            rendered = render(paper, format, figure_prefix=f"{FIGURES}/{name}")
            files = {**rendered.attachments, f"{name}.{format}": rendered.content}
            made.files.update({f"{place.as_posix()}/{file}": files[file] for file in files})
            if layout := rendered.layout:
                made = Made(made.files, layout.printing, stored_layout(layout, issued, job.draws))
        yield format, made


def remove_printed(folder: Path, files: Iterable[str]) -> None:
    """Only where papers are written, whatever the store says."""
    for path in map(Path, files):
        if path.parent in (SHEETS, SOLUTIONS, SHEETS / FIGURES, SOLUTIONS / FIGURES):
            (folder / path).unlink(missing_ok=True)


def remove_files(built: BuiltQuiz, sittings: Sequence[Sitting]) -> None:
    """Their papers and feedback, and the print files. Whatever is due is written again."""
    names, printouts = {s.number: s.file for s in sittings}, built.store.printouts
    for (number, format), printed in printouts.papers().items():
        if number in names:
            remove_printed(built.folder, printed.files)
            for path in (*print_files(format, built.sittings), key_file(format)):
                (built.folder / path).unlink(missing_ok=True)
    for number, format in printouts.feedback():
        if number in names:
            (built.folder / FEEDBACK / f"{names[number]}.{format}").unlink(missing_ok=True)
    for number in names:
        printouts.forget_papers(number)


def print_files(format: str, sittings: Sequence[Sitting]) -> dict[Path, Sequence[Sitting]]:
    """Each merged file, with the papers in it."""
    size = MOST_IN_ONE_PDF if format == "pdf" else len(sittings)
    volumes = enumerate((sittings[i : i + size] for i in range(0, len(sittings), size)), 1)
    return {INSTRUCTOR / f"print{f'-{n}' * (n > 1)}.{format}": volume for n, volume in volumes}


def _merge(built: BuiltQuiz, format: str, path: Path, sittings: Iterable[Sitting]) -> None:
    def sheet(sitting: Sitting) -> bytes:
        return (built.folder / SHEETS / f"{sitting.file}.{format}").read_bytes()

    with drafting(built.folder / path) as draft, draft.open("wb") as output:
        if format == "pdf":
            join_pdfs(map(sheet, sittings), output)
        elif format == "md":
            link, moved = f"]({FIGURES}/".encode(), f"](../{SHEETS}/{FIGURES}/".encode()
            for index, content in enumerate(map(sheet, sittings)):
                output.write(PAGE_BREAK.encode() * (index > 0) + content.replace(link, moved))
        else:
            papers = (paper_for(built.quiz, s, built.issued(s)) for s in sittings)
            write_merged(papers, format, output)


def _warn_of_glyphs(quiz: Quiz, due: Due, warn: Callable[[str], None]) -> None:
    titles = (quiz.title, quiz.subtitle, *(spec.title or "" for spec in quiz.problems))
    heading = " ".join((*titles, quiz.date, quiz.duration, quiz.instructions, quiz.formula_sheet))
    every_format = sorted({format for _, formats in due for format in formats})
    texts = [("the quiz's title or instructions", heading, every_format)]
    for spec in quiz.problems:
        if own := spec.question or spec.working:
            words = PIECE.sub("", " ".join([own.text, own.answer, *own.options]))
            texts.append((f"problem '{spec.id}'", words, every_format))
    students = ((student_of(sitting), formats) for sitting, formats in due)
    texts += [(described(student), student.name + student.id, own) for student, own in students]
    for owner, text, formats in texts:
        for format in formats:
            if not text.isascii() and (missing := missing_glyphs(text, format)):
                warn(
                    f"{owner}: the {format} fonts lack {' '.join(missing)}, so gaps or boxes show. "
                    "Add a spelling in Latin letters, or print from --format html."
                )
