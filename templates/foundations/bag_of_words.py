"""Text as a vector of counts, what that loses, and the size of other raw feature vectors."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from math import factorial, prod
from typing import Annotated, Any, NamedTuple

from pencilml.generator import Draws, Family, Level, Real, ask, fields
from pencilml.solvers import bag_of_words as bags
from pencilml.solvers import exact, linalg
from pencilml.solvers.bag_of_words import Words

MOST_WORDS = 40
MOST_REORDERED = 12
"""The factorial of a longer document has more digits than a calculator shows."""


class Story(NamedTuple):
    opening: str
    nouns: Words
    verbs: Words
    adjectives: Words


STORIES = {
    "captions": Story(
        "A photo library sorts pictures by their captions.",
        ("dog", "cat", "fox", "goose"),
        ("chases", "watches", "follows"),
        ("old", "small", "wet"),
    ),
    "headlines": Story(
        "A news site files each story by its headline.",
        ("bank", "union", "council", "mayor"),
        ("sues", "backs", "blames"),
        ("new", "local", "rival"),
    ),
    "logs": Story(
        "A help desk groups fault reports by their wording.",
        ("server", "router", "client", "printer"),
        ("blocks", "calls", "ignores"),
        ("main", "slow", "spare"),
    ),
}


def _text(raw: Any) -> str:
    """Words in lower case, without the punctuation between them."""
    words = re.findall(r"[^\s.,;:!?]+", raw.lower()) if isinstance(raw, str) else []
    if not 1 <= len(words) <= MOST_WORDS or not all(re.fullmatch("[a-z]{1,30}", w) for w in words):
        raise ValueError(f"must be text of 1 to {MOST_WORDS} words, each of 1 to 30 letters a to z")
    return " ".join(words)


_sizes = fields.list_of(fields.whole(1, 100_000), 3, 3)


@dataclass(frozen=True, kw_only=True)
class Givens:
    documents: Annotated[
        tuple[str, ...], fields.list_of(_text, 1, 10, "document"), "The text of each document."
    ]
    dictionary: Annotated[
        Words | None,
        fields.list_of(_text, 1, MOST_WORDS),
        "The words of the count vector, in order. By default, the whole vocabulary.",
    ] = None
    n: Annotated[
        int | None, fields.whole(2, 4), "The length of an n-gram, for the parts on word order."
    ] = None
    compare: Annotated[
        int | None, fields.whole(2), "A document whose similarity to the first is asked."
    ] = None
    image: Annotated[
        tuple[int, ...] | None, _sizes, "An image's width, height and number of channels."
    ] = None
    series: Annotated[
        tuple[int, ...] | None, _sizes, "A recording's sensors, readings per second and seconds."
    ] = None
    story: Annotated[str | None, fields.one_of(STORIES), "The setting of the text."] = None

    def check(self) -> None:
        listed, count = self.dictionary or (), len(self.documents)
        distinct = len(set(listed)) == len(" ".join(listed).split()) == len(listed)
        fields.require(distinct, "dictionary", "must hold single words, each of them once")
        fields.require((self.compare or 1) <= count, "compare", f"must be at most {count}")

    @property
    def opening(self) -> str:
        return STORIES[self.story].opening if self.story else ""

    @property
    def corpus(self) -> list[Words]:
        return [tuple(document.split()) for document in self.documents]

    def vocabulary(self) -> Words:
        return bags.vocabulary(self.corpus)

    def entries(self) -> Words:
        return self.dictionary or self.vocabulary()

    def bag(self, document: int) -> tuple[int, ...]:
        """The counts over the whole vocabulary, for a document counted from 1."""
        return bags.counts(self.corpus[document - 1], self.vocabulary())

    def ngrams(self) -> Counter[str]:
        runs = (run for words in self.corpus for run in bags.ngrams(words, self.n or 1))
        return Counter(map(" ".join, runs))


family = Family(Givens)


@family.draw
def draw(rng: Draws, level: Level) -> Givens:
    story = rng.choice(STORIES)
    _, nouns, verbs, adjectives = STORIES[story]
    verbs, adjective = rng.sample(verbs, 2), rng.choice(adjectives)

    def sentence(described: tuple[bool, ...]) -> str:
        subject, target = (
            f"the {adjective} {noun}" if has_adjective else f"the {noun}"
            for noun, has_adjective in zip(rng.sample(nouns, 2), described, strict=True)
        )
        return f"{subject} {rng.choice(verbs)} {target}"

    first = sentence(rng.shuffled((True, rng.chance())))
    others = [sentence(rng.shuffled((False, rng.chance()))) for _ in range(2)]
    documents = (first, *others[: 1 if level == "easy" else 2])
    rng.require(len(set(documents)) == len(documents), "the documents differ")
    image = (*rng.sample((16, 20, 24, 28, 32, 40, 48, 64), 2), 3)
    series = (rng.integer(3, 6), rng.choice((10, 20, 25, 50)), rng.integer(2, 8))
    pictured = rng.chance()
    return Givens(
        documents=documents,
        dictionary=tuple(sorted(("the", adjective, rng.choice(verbs), *rng.sample(nouns, 2)))),
        n={"easy": None, "standard": 2, "hard": 3}[level],
        compare=rng.integer(2, 3) if level == "hard" else None,
        image=image if pictured else None,
        series=None if pictured else series,
        story=story,
    )


@family.part(ask.integer(low=1))
def vocabulary_size(given: Givens) -> int:
    return len(given.vocabulary())


@vocabulary_size.mistake("You counted every occurrence. A word enters the vocabulary only once.")
def occurrences_counted(given: Givens) -> int:
    return sum(map(len, given.corpus))


@vocabulary_size.mistake("You added the documents' own vocabularies. A shared word counts once.")
def vocabularies_added(given: Givens) -> int:
    return sum(len(set(words)) for words in given.corpus)


@family.part(ask.vector(low=0, entries=lambda given: [(word,) for word in given.entries()]))
def counts(given: Givens) -> tuple[int, ...]:
    return bags.counts(given.corpus[0], given.entries())


@counts.mistake("You recorded only whether each word occurs. Count how often it does.")
def presence_only(given: Givens) -> tuple[int, ...]:
    return tuple(int(word in given.corpus[0]) for word in given.entries())


@counts.mistake("You counted through all the documents. Each document has a vector of its own.")
def whole_corpus(given: Givens) -> tuple[int, ...]:
    return bags.counts(tuple(chain(*given.corpus)), given.entries())


@family.part(ask.integer(low=1))
def orderings(given: Givens) -> int | None:
    first = given.corpus[0]
    return bags.orderings(first) if given.n and len(first) <= MOST_REORDERED else None


@orderings.mistake("Swapping two copies of one word gives the same sequence. Divide those out.")
def repeats_told_apart(given: Givens) -> int:
    return factorial(len(given.corpus[0]))


@orderings.mistake("You arranged only the distinct words. Every occurrence needs a place.")
def distinct_words_only(given: Givens) -> int:
    return factorial(len(set(given.corpus[0])))


@family.part(ask.integer(low=0))
def ngram_count(given: Givens) -> int | None:
    return len(given.ngrams()) if given.n else None


@ngram_count.mistake("You counted every occurrence. A run of words that recurs is one feature.")
def ngram_repeats_counted(given: Givens) -> int:
    return given.ngrams().total()


@family.part(ask.integer(low=1), marks=1)
def ngram_space(given: Givens, vocabulary_size: int) -> int | None:
    return int(vocabulary_size**given.n) if given.n else None


@ngram_space.mistake("You multiplied by the length. Each position multiplies the possibilities.")
def size_times_length(given: Givens, vocabulary_size: int) -> int | None:
    return vocabulary_size * given.n if given.n else None


@family.part(ask.number(low=0, high=1), marks=3)
def similarity(given: Givens) -> Real | None:
    return bags.cosine(given.bag(1), given.bag(given.compare)) if given.compare else None


@similarity.mistake("You divided by the squared lengths. Take their square roots.")
def roots_forgotten(given: Givens) -> Real:
    u, v = given.bag(1), given.bag(given.compare or 1)
    return exact.divide(linalg.dot(u, v), linalg.dot(u, u) * linalg.dot(v, v))


@similarity.mistake("You divided by the numbers of words. Use the vectors' Euclidean lengths.")
def word_totals_for_lengths(given: Givens) -> Real:
    u, v = given.bag(1), given.bag(given.compare or 1)
    return exact.divide(linalg.dot(u, v), sum(u) * sum(v))


@family.part(ask.integer(low=1), marks=1)
def image_dimension(given: Givens) -> int | None:
    return prod(given.image) if given.image else None


@image_dimension.mistake("That is the number of pixels. Each has a value in every channel.")
def channels_dropped(given: Givens) -> int | None:
    return prod(given.image[:2]) if given.image else None


@family.part(ask.integer(low=1), marks=1)
def series_dimension(given: Givens) -> int | None:
    return prod(given.series) if given.series else None


@series_dimension.mistake("That is the number of readings from one sensor. Count them all.")
def sensors_dropped(given: Givens) -> int | None:
    return prod(given.series[1:]) if given.series else None
