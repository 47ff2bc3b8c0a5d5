"""What the quiz file says of a question that is written in it, and which edits keep it the same."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from hashlib import sha256
from typing import Any, Self

OWN = "own question"
"""Stands where a generated problem names its family."""
WORKING = "working"
"""The id of the written part that a generated problem may end in."""
_LEAST_LIKENESS = 0.6


@dataclass(frozen=True)
class RubricItem:
    id: str
    """Judgements name it, so it outlasts changes to the item's text, points and place."""
    points: float
    text: str


@dataclass(frozen=True)
class Picture:
    """An image file. The fields after `millimetres` are empty until it is loaded."""

    file: str
    alt: str
    millimetres: float | None
    width: int = 0
    height: int = 0
    format: str = ""
    digest: str = ""
    base64: str = field(default="", repr=False)

    def looks_like(self, other: "Picture") -> bool:
        is_loaded = self.digest and other.digest
        same = self.digest == other.digest if is_loaded else self.file == other.file
        return same and (self.alt, self.millimetres) == (other.alt, other.millimetres)


@dataclass(frozen=True)
class OwnQuestion:
    """Without options it is written, and a person marks it. Its texts are Markdown."""

    text: str
    answer: str = ""
    rubric: tuple[RubricItem, ...] = ()
    room: float | None = None
    picture: Picture | None = None
    options: tuple[str, ...] = ()
    correct: tuple[int, ...] = ()
    """Positions among the options, from 0."""
    shuffle: bool = True
    select_all: bool = False
    states_select_all: bool = False
    """If not, `select_all` came from the number of right options when it was first issued."""
    filed: tuple[RubricItem, ...] | None = field(default=None, repr=False)
    """The quiz file's rubric, while edits at the desk make `rubric` differ from it."""

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        filed = data.get("filed")
        nested: dict[str, Any] = {
            "rubric": tuple(RubricItem(**item) for item in data["rubric"]),
            "filed": None if filed is None else tuple(RubricItem(**item) for item in filed),
            "picture": data["picture"] and Picture(**data["picture"]),
            "options": tuple(data["options"]),
            "correct": tuple(data["correct"]),
        }
        return cls(**{**data, **nested})

    def differences(self, edited: "OwnQuestion") -> list[str]:
        """The keys whose change shows on a student's paper and may change what it asks."""
        differs = {
            "text": self.text != edited.text,
            "options": self.options != edited.options,
            "image": not self._has_picture_of(edited),
            "shuffle": self.shuffle != edited.shuffle,
            "select_all": edited.states_select_all and self.select_all != edited.select_all,
        }
        return [key for key, is_changed in differs.items() if is_changed]

    def can_be_reworded_as(self, edited: "OwnQuestion") -> bool:
        """Whether every letter on an issued paper would still stand for the same option."""
        if len(self.options) != len(edited.options):
            return False
        has_moved = any(
            _likeness(new, other) > _likeness(new, old)
            for old, new in zip(self.options, edited.options, strict=True)
            for other in self.options
            if other == new or other not in edited.options
        )
        return not has_moved and not {"shuffle", "select_all"} & set(self.differences(edited))

    def asks_the_same_as(self, edited: "OwnQuestion") -> bool:
        return (self.text, set(self.options)) == (edited.text, set(edited.options))

    def corrected_by(self, edited: "OwnQuestion") -> Self:
        """With the file's key, model answer and rubric, unless those are for other words."""
        if not self.asks_the_same_as(edited):
            return self
        correct = sorted(self.options.index(edited.options[at]) for at in edited.correct)
        rubrics = self._rubrics_after(edited.rubric)
        return replace(self, answer=edited.answer, correct=tuple(correct), **rubrics)

    def following(self, issued: "OwnQuestion") -> Self:
        """As the file has it, with what was settled when it was issued."""
        return replace(
            self,
            **issued._rubrics_after(self.rubric),
            picture=issued.picture if issued._has_picture_of(self) else self.picture,
            select_all=self.select_all if self.states_select_all else issued.select_all,
        )

    def edited_at_desk(self, rubric: tuple[RubricItem, ...]) -> Self:
        return replace(self, **_rubrics(rubric, self.rubric if self.filed is None else self.filed))

    def _rubrics_after(self, written: Sequence[RubricItem]) -> dict[str, Any]:
        """When the quiz file has these items. Each follows its last edit, there or at the desk."""
        if self.filed is None:
            return {"rubric": _identified(written, self.rubric), "filed": None}
        before, desk = ({item.id: item for item in items} for items in (self.filed, self.rubric))
        by_text = {item.text: item.id for item in (*self.rubric, *self.filed)}
        # An item that was copied from the desk into the file is the desk's.
        ids = {by_text[item.text]: item for item in written if item.text in by_text}
        others = [item for item in written if item not in ids.values()]
        guessed = _identified(others, [item for item in self.filed if item.id not in ids], ids)
        identified = {item.text: replace(item, id=id) for id, item in ids.items()}
        identified |= {item.text: item for item in guessed}
        filed = tuple(identified[item.text] for item in written)
        kept = (desk.get(item.id) if item == before.get(item.id) else item for item in filed)
        known = {*before, *(item.id for item in filed)}
        added = (item for item in self.rubric if item.id not in known)
        return _rubrics((*filter(None, kept), *added), filed)

    def _has_picture_of(self, other: "OwnQuestion") -> bool:
        if self.picture and other.picture:
            return self.picture.looks_like(other.picture)
        return self.picture == other.picture


@dataclass(frozen=True)
class Working(OwnQuestion):
    """Marks for the working of a generated problem."""

    points: float = 0
    """They are among the problem's."""


def _rubrics(rubric: tuple[RubricItem, ...], filed: tuple[RubricItem, ...]) -> dict[str, Any]:
    return {"rubric": rubric, "filed": None if filed == rubric else filed}


def item_id(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:8]


def _likeness(one: str, other: str) -> float:
    return 1.0 if one == other else SequenceMatcher(None, one, other, autojunk=False).ratio()


def _identified(
    items: Sequence[RubricItem], known: Sequence[RubricItem], taken: Collection[str] = ()
) -> tuple[RubricItem, ...]:
    """An item is the known one that reads most like it, or else the one whose place it took."""
    pairs = [
        (_likeness(new.text, old.text), at, was)
        for at, new in enumerate(items)
        for was, old in enumerate(known)
    ]
    ids: dict[int, str] = {}
    for likeness, at, was in sorted(pairs, reverse=True):
        is_same = likeness >= _LEAST_LIKENESS or (at == was and len(items) == len(known))
        if is_same and at not in ids and known[was].id not in ids.values():
            ids[at] = known[was].id
    for at, item in enumerate(items):
        fresh = item.id
        while at not in ids and fresh in {*taken, *ids.values(), *(old.id for old in known)}:
            fresh = item_id(fresh)
        ids.setdefault(at, fresh)
    return tuple(replace(item, id=ids[at]) for at, item in enumerate(items))
