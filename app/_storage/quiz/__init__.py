"""The quiz store, instructor/quiz.sqlite. migrations/quiz/ describes its tables."""

from pencilml._storage.quiz.judgements import Judgement
from pencilml._storage.quiz.papers import Draw, StoredPaper
from pencilml._storage.quiz.requests import RegradeRequest
from pencilml._storage.quiz.responses import Act, Import, NewResponse, Notice, Response, Way
from pencilml._storage.quiz.results import Event, Score, Verdict
from pencilml._storage.quiz.scans import Reading, Scan
from pencilml._storage.quiz.sittings import Person, Sitting
from pencilml._storage.quiz.store import Store, open_store
from pencilml._storage.quiz.timeline import Milestone

__all__ = [
    "Act",
    "Draw",
    "Event",
    "Import",
    "Judgement",
    "Milestone",
    "NewResponse",
    "Notice",
    "Person",
    "Reading",
    "RegradeRequest",
    "Response",
    "Scan",
    "Score",
    "Sitting",
    "Store",
    "StoredPaper",
    "Verdict",
    "Way",
    "open_store",
]
