"""Which of a student's online answers are marked, and which of them are late.

Every save is a response, but only some moments are marked: each try, the due time and the end.
A part keeps the best that it earned in any of them, so a score never falls by working on.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from pencilml._quiz.folder import PHOTOS
from pencilml._quiz.schedule import Schedule
from pencilml._storage.quiz import Response

CLEARED = "-"
"""For boxes that were emptied, since a response without text supersedes nothing."""


class Round(NamedTuple):
    """One problem's answers at one moment, by part. They are marked together."""

    answers: Mapping[str, Response]
    is_late: bool = False
    is_checked: bool = False
    """Whether the student asked for these verdicts."""


class Progress:
    """One problem's online responses, gone through in order."""

    def __init__(self, responses: Iterable[Response], tries: int) -> None:
        self.saved: dict[str, Response] = {}
        self.history: list[Response] = []
        """All that was ever saved."""
        self.photos: dict[str, Response] = {}
        self.tried: defaultdict[str, set[str]] = defaultdict(set)
        """An answer that was tried before costs nothing more."""
        self.checked: list[dict[str, Response]] = []
        """The tried answers after each try."""
        for response in responses:
            part, tried = response.part, self.tried[response.part]
            if response.act == "photos":
                self.photos[part] = response
            elif response.act != "refused" and (len(tried) < tries or response.text in tried):
                self.saved[part] = response
                self.history.append(response)
                if response.act == "try":
                    tried.add(response.text)
                    self.checked.append({**self.last_checked, part: response})

    @property
    def last_checked(self) -> Mapping[str, Response]:
        return self.checked[-1] if self.checked else {}

    def pictures(self, part: str) -> list[Path]:
        """Within the quiz's folder."""
        names = self.photos[part].text.split() if part in self.photos else []
        return [PHOTOS / name for name in names]

    @property
    def answers(self) -> dict[str, Response]:
        """What the boxes hold. The text names any photos, so that it changes when they do."""
        answers = dict(self.saved)
        for part, photos in self.photos.items():
            texts = [answers[part].text] if part in answers else []
            texts = [text for text in texts if text != CLEARED]
            texts += (f"(photo {name[:8]})" for name in photos.text.split())
            latest = max(photos, answers.get(part, photos), key=lambda response: response.time)
            answers[part] = latest._replace(text="\n".join(texts) or CLEARED)
        return answers


class OnlineWork:
    """What one student did online with one problem."""

    def __init__(self, responses: Sequence[Response], schedule: Schedule) -> None:
        self._schedule = schedule
        self.refused = [response for response in responses if response.act == "refused"]
        self.progress = Progress(responses, schedule.tries)
        in_time = [response for response in responses if not self._came_late(response)]
        self.on_time = Progress(in_time, schedule.tries).answers
        """What the boxes held when it was due."""

    def _came_late(self, response: Response) -> bool:
        return self._schedule.is_late(response.stamp, response.time)

    def is_late(self, response: Response) -> bool:
        """An answer that was saved in time is not made late by checking it afterwards."""
        then = self.on_time.get(response.part)
        return self._came_late(response) and response.text != (then.text if then else CLEARED)

    def was_answered_in_time(self, part: str) -> bool:
        return part in self.on_time and self.on_time[part].text != CLEARED

    def rounds(self) -> list[Round]:
        """The last one has the latest answers."""
        rounds = [self._round(answers, is_checked=True) for answers in self.progress.checked]
        last = self._round(self.progress.answers)
        return [*rounds, *[Round(self.on_time)] * last.is_late, last]

    def _round(self, answers: Mapping[str, Response], *, is_checked: bool = False) -> Round:
        return Round(answers, any(map(self.is_late, answers.values())), is_checked)
