"""What a paper says and in which order, decided once for all formats."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from pencilml.grader import BoxType
from pencilml.render.paper import ROUNDING_RULE, Paper, PaperProblem, Remark
from pencilml.render.source import escape_markdown, one_line
from pencilml.render.view import Question

if TYPE_CHECKING:
    from pencilml.render.figure import Figure

Figures = Mapping[str, "Figure"]

# Lengths are in millimetres.
BLANK_WIDTHS = {"Name": 65, "ID": 35}
_ROOM_PER_MARK, _LEAST_ROOM, _MOST_ROOM = 12, 16, 70
_WRITING_PER_MARK, _LEAST_WRITING, _MOST_WRITING = 18, 35, 180
_WIDE_BOX, _NARROW_BOX, _CELL, _ROW_OF_CELLS = 115, 55, 26, 130


class Box(NamedTuple):
    """Room for working, then a grid of cells to write in, or else captions to tick."""

    room: int
    rows: int = 1
    columns: int = 1
    cell_width: int = _NARROW_BOX
    choices: tuple[str, ...] = ()
    is_frame: bool = False
    """Then the room is framed and is itself the place for the answer."""


class Part(NamedTuple):
    """The label, id and marks are plain text; the rest is Markdown, and may be empty."""

    label: str
    id: str
    marks: str
    prompt: str
    remark: str
    working: str
    answer: str
    box: Box | None
    is_whole: bool = False
    """Whether it is all of its problem, whose heading then gives its number and marks."""


class Section(NamedTuple):
    heading: str
    marks: str
    statement: str
    parts: tuple[Part, ...]
    figures: Figures
    solution_figures: Figures
    starts_page: bool


class Outline(NamedTuple):
    """Apart from the sections, all is plain text."""

    title: str
    subtitle: str
    banner: str
    """Marks every page of a paper that holds answers."""
    student: tuple[tuple[str, str], ...]
    """Captions and values. An empty value is a line to write on."""
    facts: str
    instructions: tuple[tuple[str, ...], ...]
    """Paragraphs of lines."""
    sections: tuple[Section, ...]
    size: str

    @property
    def full_title(self) -> str:
        return f"{self.title}: {self.banner.upper()}" if self.banner else self.title


def outline(paper: Paper) -> Outline:
    banner = _banner(paper)
    is_exam = paper.answer_boxes or bool(paper.student_name or paper.student_id)
    student = (("Name", one_line(paper.student_name)), ("ID", one_line(paper.student_id)))
    instructions = paper.instructions
    if not banner and ROUNDING_RULE not in one_line(instructions):
        instructions += "\n\n" + ROUNDING_RULE
    return Outline(
        title=one_line(paper.title),
        subtitle=one_line(paper.subtitle),
        banner=banner,
        student=tuple(item for item in student if item[1] or (is_exam and not banner)),
        facts=_facts(paper, is_exam),
        instructions=_paragraphs(instructions),
        sections=tuple(_section(index, paper) for index in range(len(paper.problems))),
        size=paper.size,
    )


def _banner(paper: Paper) -> str:
    if paper.score is not None or any(problem.remarks for problem in paper.problems):
        return "Feedback"
    return "Solutions" if any(problem.solution for problem in paper.problems) else ""


def _facts(paper: Paper, is_exam: bool) -> str:
    total = sum(q.marks for problem in paper.problems for q in problem.view.questions)
    facts = [paper.date, paper.duration and f"Time allowed: {paper.duration}"]
    if paper.score is not None:
        facts.append(f"Score: {_marks(total, paper.score)}")
        facts.append(
            f"Pending, and not in this score: {', '.join(paper.pending)}" * bool(paper.pending)
        )
    elif is_exam or len(paper.problems) > 1:
        facts.append(f"Total: {_marks(total)}")
    return " · ".join(filter(None, map(one_line, facts)))


def _paragraphs(text: str) -> tuple[tuple[str, ...], ...]:
    lines = "\n".join(map(one_line, text.splitlines())).strip()
    return tuple(tuple(part.split("\n")) for part in re.split(r"\n\n+", lines) if part)


@lru_cache(maxsize=256)
def _marks(available: float, earned: float | None = None) -> str:
    text = f"{round(available, 2):g} mark" + ("" if round(available, 2) == 1 else "s")
    return text if earned is None else f"{round(earned, 2):g} of {text}"


def _section(position: int, paper: Paper) -> Section:
    problem = paper.problems[position]
    view, remarks = problem.view, problem.remarks.values()
    if problem.number is not None:
        heading = ". ".join(filter(None, [f"Problem {problem.number}", view.title]))
    else:
        heading = "" if view.title == paper.title else view.title
    earned = sum(remark.score for remark in remarks) if remarks else None
    return Section(
        heading=one_line(heading),
        marks=_marks(sum(question.marks for question in view.questions), earned),
        statement=view.statement,
        parts=tuple(_part(index, problem, paper) for index in range(len(view.questions))),
        figures=view.figures,
        solution_figures={**view.figures, **(problem.solution.figures if problem.solution else {})},
        starts_page=position > 0 and paper.answer_boxes and not problem.solution,
    )


def _part(index: int, problem: PaperProblem, paper: Paper) -> Part:
    question, letter = problem.view.questions[index], problem.view.letters[index]
    solved = problem.solution.parts if problem.solution else ()
    worked = next((part for part in solved if part.id == question.id), None)
    remark = problem.remarks.get(question.id)
    effort = problem.efforts.get(question.id, question.marks)
    box = _box(question, effort) if paper.answer_boxes and not (worked or remark) else None
    prompt = question.prompt.strip()
    if question.options and not (worked or remark or (box and box.choices)):
        lead = "Choose one of" if question.boxes.type is BoxType.TICK else "Use the labels"
        prompt += f"\n\n{lead} {'; '.join(_options(question))}."
    is_written = question.boxes.type is BoxType.WRITING
    working = [worked.working.strip(), "" if remark else worked.rubric] if worked else []
    if remark and is_written:  # It may be too long for the remark's frame.
        working, remark = [_their_text(remark.typed), *working], replace(remark, typed="")
    return Part(
        label=f"({letter})" if problem.number is None else f"{problem.number}{letter}",
        id=question.id if paper.show_ids else "",
        marks=_marks(question.marks, remark.score if remark else None),
        prompt=prompt,
        remark=_remark(remark) if remark else "",
        working="\n\n".join(filter(None, working)),
        answer=f"**Answer:** {worked.answer.strip()}" if worked and worked.answer else "",
        box=box,
        is_whole=not letter,
    )


def _options(question: Question) -> tuple[str, ...]:
    """Each option's caption, with the label to type where that differs."""
    return tuple(
        f"`{label}`" if caption in (label, "") else f"`{label}`: {caption}"
        for label, caption in question.options.items()
    )


def _room(question: Question, effort: float) -> float:
    if question.room is not None:
        return question.room
    if question.boxes.type is BoxType.WRITING:
        return min(max(question.marks * _WRITING_PER_MARK, _LEAST_WRITING), _MOST_WRITING)
    return min(max(effort * _ROOM_PER_MARK, _LEAST_ROOM), _MOST_ROOM)


def _box(question: Question, effort: float) -> Box | None:
    room, boxes = round(_room(question, effort)), question.boxes
    if boxes.type is BoxType.WRITING:
        return Box(room, is_frame=True) if room else None
    if boxes.type.is_ticked and question.options:
        return Box(room, choices=_options(question))
    if not boxes.shape:
        return Box(room, cell_width=_WIDE_BOX if boxes.type is BoxType.LINE else _NARROW_BOX)
    rows, columns = (1, *boxes.shape)[-2:]
    return Box(room, rows, columns, min(_CELL, _ROW_OF_CELLS // columns))


def _their_text(typed: str) -> str:
    lines = [escape_markdown(line) for line in typed.splitlines() if line.strip()]
    return "\n\n".join(["**You wrote:**", *lines]) if lines else ""


def _remark(remark: Remark) -> str:
    text = f"**{escape_markdown(remark.verdict.capitalize())}.**"
    if remark.typed.strip():
        text += f" You wrote: {escape_markdown(remark.typed)}"
        if remark.read_as and remark.read_as != remark.typed.strip():
            text += f" (read as {escape_markdown(remark.read_as)})"
    return f"{text}\n\n{remark.feedback}".strip()
