"""The student's place on one part, and what hints and wrong tries do to its marks."""

from dataclasses import dataclass, field

from pencilml._practice.views import Attempt, Stakes, State
from pencilml._practice.wording import counted
from pencilml._storage.practice import Row
from pencilml.grader import BoxType
from pencilml.grader.kinds.closeness import TOO_FEW_DIGITS
from pencilml.render.form import fields
from pencilml.render.view import Question

TRIES = 3
_WRONG_TRIES_BEFORE_HINT = 2
# Shares of a part's marks, as `wording.COSTS` states them. Stored parts get their scores from them.
_HINT, _WRONG_TRY, _LEAST = 0.25, 0.5, 0.25


def is_free(status: str, mistake: str | None) -> bool:
    return status == "invalid" or mistake == TOO_FEW_DIGITS.id


@dataclass
class PartState:
    question: Question
    marks: float
    tries: int
    attempts: list[Attempt] = field(default_factory=list)
    asked_for_hint: bool = False
    closed: State | None = None
    awarded: float = 0
    """In a mock exam."""
    partial_share: float = 0
    """The most that a partly right try earned, after the help that came before it."""

    def apply(self, event: Row) -> None:
        match event["action"]:
            case "answer":
                self._answered(self._attempt(event))
            case "repeat":
                self.attempts.append(self._attempt(event))
            case "hint":
                self.asked_for_hint = True
            case "reveal":
                self.closed = "revealed"
            case "skip":
                self.closed = "skipped"

    def _attempt(self, event: Row) -> Attempt:
        typed, status, read_as, mistake = (
            event[name] for name in ("typed", "status", "read_as", "mistake")
        )
        feedback = fields.fault(self.question, typed) or event["feedback"]
        is_repeat = event["action"] == "repeat"
        free = is_repeat or is_free(status, mistake)
        score = event["score"] or 0
        return Attempt(typed, status, read_as, mistake, feedback, free, score, is_repeat)

    def _answered(self, attempt: Attempt) -> None:
        self.awarded = attempt.score
        if attempt.is_partly_right:
            share = _after_help(self.has_hint, self.wrong_tries) * attempt.score / self.marks
            self.partial_share = max(self.partial_share, share)
        self.attempts.append(attempt)
        if attempt.status == "correct":
            self.closed = "solved"
        elif self.wrong_tries >= self.tries:
            self.closed = "revealed"

    def has_paid_for(self, read_as: str | None) -> bool:
        return any(attempt.read_as == read_as and not attempt.free for attempt in self.attempts)

    @property
    def wrong_tries(self) -> int:
        return sum(a.status != "correct" and not a.free for a in self.attempts)

    @property
    def has_hint(self) -> bool:
        return self.asked_for_hint or self.wrong_tries >= _WRONG_TRIES_BEFORE_HINT

    @property
    def tries_left(self) -> int:
        """That can earn marks. The last option of a choice is no try."""
        options = len(self.question.options) if self.question.boxes.type is BoxType.TICK else 0
        return (min(self.tries, options - 1) if options > 1 else self.tries) - self.wrong_tries

    @property
    def share(self) -> float:
        return self._if_solved() if self.closed == "solved" else self.partial_share

    @property
    def stakes(self) -> Stakes:
        return Stakes(
            now=self.marks * self._if_solved(),
            after_hint=None if self.has_hint else self.marks * self._if_solved(hint=True),
            after_wrong_try=self.marks * self._if_solved(more_wrong_tries=1),
        )

    def _if_solved(self, *, hint: bool = False, more_wrong_tries: int = 0) -> float:
        if self.tries_left <= more_wrong_tries:
            return self.partial_share
        share = _after_help(hint or self.has_hint, self.wrong_tries + more_wrong_tries)
        return max(share, self.partial_share)

    def why_not_full_marks(self) -> str:
        """For a lesson's part that was solved, or that earned something."""
        if self.share == 1 or not (self.share or self.closed == "solved"):
            return ""
        if not self.share:
            return "It was the only option left, so it earns nothing."
        if self.share == self.partial_share:
            return "You keep what your best partly right try earned."
        tries = [counted(self.wrong_tries, "wrong try", "wrong tries")] * bool(self.wrong_tries)
        paid_for = " and ".join(["the hint"] * self.asked_for_hint + tries).capitalize()
        return f"{paid_for} cost {counted(self.marks * (1 - self.share), 'mark')}."

    def why_part_marks(self, diagnosed_share: float) -> str:
        """For a mock exam's part. The quiz gives that share for following a known mistake."""
        if not self.attempts or self.awarded >= self.marks:
            return ""
        earns = f"it earns {self.awarded / self.marks:.0%} of the marks"
        if self.attempts[-1].status != "follow-through":
            return f"For what is right in it, {earns}." if self.awarded else ""
        if self.awarded < self.marks * diagnosed_share:
            return f"The method is right, but the earlier error is no known mistake, so {earns}."
        return f"The method is right. In this exam, after an earlier mistake {earns}."


def _after_help(has_hint: bool, wrong_tries: int) -> float:
    return max(1 - _HINT * has_hint - _WRONG_TRY * wrong_tries, _LEAST)
