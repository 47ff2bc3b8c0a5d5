"""One student's paper, with the responses and judgements that count for it."""

from collections.abc import Iterable, Mapping, Sequence, Set
from pathlib import Path
from typing import NamedTuple

from pencilml._grading.rounds import OnlineWork, Round
from pencilml._grading.scanned import ScannedPaper, ScannedPart, scanned_paper
from pencilml._quiz import BuiltQuiz, Issued, Labels, Quiz, labels_of, student_of
from pencilml._quiz.schedule import Schedule
from pencilml._storage.quiz import Draw, Import, Judgement, Response, Sitting
from pencilml._tables import Student
from pencilml.generator.keys import Key

Part = tuple[str, str]
"""A problem's id and a part's."""

DASHES = ("-", "–", "—")
"""A cell that says outright that the part was not answered."""


class Work(NamedTuple):
    sitting: Sitting
    draws: Mapping[str, Draw]
    issued: Mapping[str, Issued]
    labels: Labels
    answers: Mapping[Part, Response]
    """The latest. One without text says that the part was left blank."""
    replaced: Mapping[Part, Response]
    """The last different answer before it, which may have been to another draw."""
    overrides: Mapping[Part, Judgement]
    scanned: ScannedPaper
    bases: Set[str]
    """Of the scanned responses that stand, even if a later one supersedes them."""
    schedule: Schedule
    online: Mapping[str, OnlineWork]
    """By problem, where anything came online."""
    rounds: Mapping[str, Sequence[Round]]
    """Likewise, the moments at which it is marked."""

    @property
    def student(self) -> Student:
        return student_of(self.sitting)

    def label_of(self, part: Part) -> str:
        """Empty if it is not on this paper."""
        return next((label for label, own in self.labels.items() if own == part), "")

    def typed(self, part: Part) -> str:
        return self.answers[part].text if part in self.answers else ""

    def scanned_part(self, part: Part) -> ScannedPart | None:
        return self.scanned.parts.get((self.draws[part[0]].number, part[1]))

    def photos(self, part: Part) -> list[Path]:
        """Those that were sent online, within the quiz's folder."""
        return self.online[part[0]].progress.pictures(part[1]) if part[0] in self.online else []

    def was_written_late(self, part: Part) -> bool:
        """Only one version is marked, so a part that was answered in time is not late."""
        online, answer = self.online.get(part[0]), self.answers.get(part)
        if not (online and answer and answer.act):
            return False
        return online.is_late(answer) and not online.was_answered_in_time(part[1])

    def is_unread(self, part: Part) -> bool:
        """Whether its answer is on paper: not confirmed yet, or on a page that is missing."""
        return bool(self.scanned.pages) and not self.typed(part)

    def worth(self, quiz: Quiz, part: Part) -> float:
        """Its points, even if it is voided."""
        issued = self.issued[part[0]]
        return issued.points(quiz.worth(quiz.problem(part[0])))[issued.keys.index(self.key(part))]

    def key(self, part: Part) -> Key:
        for key in self.issued[part[0]].keys:
            if key.id == part[1]:
                return key
        raise KeyError(part)


def load_work(
    built: BuiltQuiz,
    sitting: Sitting,
    sources: Iterable[Import] | None = None,
    problem: str | None = None,
    scanned_part: str | None = None,
) -> Work:
    """With the responses of these imports, or else of all that count. One `problem` is quicker.

    With a `scanned_part`, the other parts lack their readings and what came of them.
    """
    store = built.store
    with built.reading():
        every = store.papers.draws_on(sitting.paper.number)
        every = [draw for draw in every if problem in (None, draw.problem)]
        draws = built.in_order(every)
        issued = {name: built.problem(draw) for name, draw in draws.items()}
        counted = store.responses.counted_imports() if sources is None else sources
        responses = store.responses.of(sitting.number, counted)
        scores = store.judgements.scores(sitting.number)
        scanned = scanned_paper(built, sitting.number, problem, scanned_part)
        schedule = built.schedule(sitting)
    standing = {"", *(part.basis for part in scanned.parts.values())}
    responses = [response for response in responses if response.basis in standing]
    own = {draw.number: name for name, draw in draws.items()}
    acts = [response for response in responses if response.act]
    online = {
        name: OnlineWork(sent, schedule)
        for number, name in own.items()
        if (sent := [each for each in acts if each.draw == number])
    }
    if acts:
        responses = _with_last_online(responses, {draws[n].number: w for n, w in online.items()})
    answers, replaced = _latest(responses, own)
    former = {draw.number: draw.problem for draw in every if draw.number not in own}
    before = {part: old for part, old in _latest(responses, former)[0].items() if old.text}
    overrides = {(own[draw], part): score for (draw, part), score in scores.items() if draw in own}
    responded = answers, before | replaced, overrides
    bases = {response.basis for response in responses}
    hosted = schedule, online, {name: work.rounds() for name, work in online.items()}
    labels = labels_of(issued, [spec.id for spec in built.quiz.problems] if problem else None)
    return Work(sitting, draws, issued, labels, *responded, scanned, bases, *hosted)


def _with_last_online(
    responses: Sequence[Response], online: Mapping[int, OnlineWork]
) -> list[Response]:
    """All that was done to a part online becomes one response, in the place of the last."""
    answers = {draw: work.progress.answers for draw, work in online.items()}
    last = {(each.draw, each.part): each for each in responses if each.act not in ("", "refused")}
    return [
        answers[each.draw][each.part] if each.act else each
        for each in responses
        if not each.act or (each.draw in answers and each is last.get((each.draw, each.part)))
    ]


def _latest(
    responses: Sequence[Response], problems: Mapping[int, str]
) -> tuple[dict[Part, Response], dict[Part, Response]]:
    """The answers to these draws, and what they replaced. A blank supersedes nothing."""
    answers: dict[Part, Response] = {}
    replaced = {}
    for new in responses:
        if new.draw in problems:
            part = problems[new.draw], new.part
            old = answers.setdefault(part, new)
            if new.text:
                answers[part] = new
                if old.text and old.text != new.text:
                    replaced[part] = old
    return answers, replaced
