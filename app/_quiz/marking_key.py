"""Write the marking key, which has a page for each paper that someone works."""

from itertools import islice
from pathlib import Path

from pencilml._files import drafting
from pencilml._quiz.built import BuiltQuiz
from pencilml._quiz.folder import INSTRUCTOR
from pencilml._quiz.papers import paper_for
from pencilml._quiz.reporter import Reporter
from pencilml.render import write_marking_key

_PAPERS_AT_ONCE = 100


def key_file(format: str) -> Path:
    return INSTRUCTOR / f"marking-key.{format}"


def write_key(built: BuiltQuiz, format: str, report: Reporter) -> None:
    # A version may be shared, so its page names nobody.
    sittings = {s.paper: s._replace(person=None) if s.paper.version else s for s in built.sittings}
    papers = (
        paper_for(built.quiz, sitting, built.issued(sitting), solutions=True)
        for sitting in report.track("Writing the key", sittings.values(), len(sittings))
    )
    with drafting(built.folder / key_file(format)) as draft, draft.open("wb") as output:
        write_marking_key(iter(lambda: list(islice(papers, _PAPERS_AT_ONCE)), []), format, output)
