"""Choice questions on the ideas of the whole syllabus, with a reason for every option.

The questions on a topic are in that topic's folder, in concepts.toml, as tables named by id.
Each option is [text, reason]. A text is Markdown with TeX. A reason is also printed bare, as
feedback, so it has no markup. The right option is always a true statement.

Stored problems name questions by id and options by their sorted place, and those with four options
leave out the last wrong one. So a question may move to another topic, but keeps its id and options.
"""

import tomllib
from dataclasses import dataclass
from importlib.resources import files
from typing import Annotated, NamedTuple

from pencilml import templates
from pencilml.generator import Draws, Family, Level, ask, fields

LETTERS = "ABCDE"
POSITIONS = (1, 2, 3, 4, 5)
DRAWN_QUESTIONS = 6


class Answer(NamedTuple):
    text: str
    reason: str
    is_right: bool


class Question(NamedTuple):
    topic: str
    text: str
    answers: tuple[Answer, ...]
    """The right one comes first."""


def _read_bank() -> dict[str, Question]:
    bank = {}
    for topic in templates.TOPICS:
        source = files(templates) / topic.replace("-", "_") / "concepts.toml"
        if not source.is_file():
            continue
        for name, entry in tomllib.loads(source.read_text(encoding="utf-8")).items():
            options = (entry["right"], *entry["wrong"])
            answers = (Answer(text, why, k == 0) for k, (text, why) in enumerate(options))
            bank[name] = Question(topic, entry["ask"], tuple(answers))
    return bank


BANK = _read_bank()
TOPICS = {
    topic: [name for name, question in BANK.items() if question.topic == topic]
    for topic in dict.fromkeys(question.topic for question in BANK.values())
}


@dataclass(frozen=True, kw_only=True)
class Givens:
    questions: Annotated[
        tuple[str, ...],
        fields.list_of(fields.one_of(BANK), 1, len(BANK)),
        "The id of each question, from its topic's concepts.toml.",
    ]
    orders: Annotated[
        tuple[tuple[int, ...], ...] | None,
        fields.rows(fields.list_of(fields.whole(1, 5), 4, 5), 1, len(BANK)),
        "A row per question, ordering its options 1 to 4, or 1 to 5. By default, 1 to 4.",
    ] = None

    def check(self) -> None:
        distinct = len(set(self.questions)) == len(self.questions)
        fields.require(distinct, "questions", "must not repeat a question")
        fields.require_sizes(self, questions="question", orders="question, _")
        shuffles = all(len(set(order)) == len(order) == max(order) for order in self.orders or ())
        fields.require(shuffles, "orders", "must have each of 1 to 4, or 1 to 5, once in every row")

    def question(self, index: int) -> Question:
        return BANK[self.questions[index - 1]]

    def answers(self, index: int) -> dict[str, Answer]:
        """One question's options, by letter."""
        order = self.orders[index - 1] if self.orders else POSITIONS[:4]
        # Sorted, so that an order in the givens does not show which option is right.
        listed = sorted(self.question(index).answers[: len(order)])
        return {letter: listed[k - 1] for letter, k in zip(LETTERS, order, strict=False)}

    def options(self, index: int) -> tuple[ask.Option, ...]:
        return ask.lettered(answer.text for answer in self.answers(index).values())


family = Family(Givens, topics=TOPICS)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    """Questions spread evenly over the topics, in the order of the course."""
    topics = [topic for topic in TOPICS if topic in (rng.topics or TOPICS)]
    each, more = divmod(DRAWN_QUESTIONS, len(topics))
    chosen = rng.sample(topics, more)
    questions = tuple(q for t in topics for q in rng.sample(TOPICS[t], each + (t in chosen)))
    return Givens(questions=questions, orders=tuple(rng.shuffled(POSITIONS) for _ in questions))


@family.part(ask.choice(Givens.options), marks=1, each=lambda given: len(given.questions))
def question(given: Givens, index: int) -> str:
    return next(letter for letter, answer in given.answers(index).items() if answer.is_right)


def _declare_choosing(letter: str) -> None:
    """Choosing this letter is a mistake wherever it is wrong, and its reason is the feedback."""

    def chosen(given: Givens, index: int) -> str | None:
        return letter if letter in given.answers(index) else None

    def reason(given: Givens, index: int) -> str:
        return given.answers(index)[letter].reason

    chosen.__name__ = f"option_{letter.lower()}"
    question.mistake(reason, separately=True)(chosen)


for _letter in LETTERS:
    _declare_choosing(_letter)
