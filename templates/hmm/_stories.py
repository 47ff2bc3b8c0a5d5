"""Settings for a Markov chain, each with a noisy view of it that makes it hidden."""

from typing import NamedTuple


class Story(NamedTuple):
    chain: str
    sensor: str
    states: tuple[str, ...]
    symbols: tuple[str, ...]


STORIES = {
    "weather": Story(
        "The weather in a town changes from one day to the next.",
        "A guard in a windowless room sees only what a daily visitor brings.",
        ("sunny", "rainy", "cloudy"),
        ("hat", "umbrella", "coat"),
    ),
    "machine": Story(
        "The condition of a milling machine changes from one shift to the next.",
        "An engineer hears only the noise that it makes in each shift.",
        ("sound", "worn", "faulty"),
        ("hum", "rattle", "squeal"),
    ),
    "robot": Story(
        "A cleaning robot may move to another room each minute.",
        "It cannot tell where it is, but it senses the kind of floor beneath it.",
        ("hall", "kitchen", "study"),
        ("wood", "tile", "rug"),
    ),
    "tracker": Story(
        "The wearer of a fitness band may change activity each minute.",
        "The band records only the level of the pulse.",
        ("resting", "walking", "running"),
        ("low", "medium", "high"),
    ),
}

ENDING_STORIES = {
    "speech": Story(
        "A speaker passes between sounds until a word is over.",
        "A microphone reports only the pitch in each short frame.",
        ("vowel", "nasal", "hiss", "finished"),
        ("low", "high", "silence"),
    ),
    "shopper": Story(
        "The mood of a visitor to an online shop changes each minute, until the visitor leaves.",
        "The server logs only what the visitor does in each minute.",
        ("browsing", "comparing", "buying", "gone"),
        ("scroll", "click", "timeout"),
    ),
    "probe": Story(
        "A deep-sea probe changes mode each hour, until its battery is flat.",
        "A ship hears only the signal that it sends in each hour.",
        ("diving", "drifting", "sampling", "flat"),
        ("short", "long", "silence"),
    ),
}
"""Their last state is never left, and it alone emits their last symbol."""

EVERY_STORY = STORIES | ENDING_STORIES
