"""What the class server keeps about learning platforms. migrations/host/ describes the tables."""

from pencilml._storage.host import HostStore
from pencilml._storage.lti.members import Identity, Member, Members
from pencilml._storage.lti.platforms import Access, Context, Contexts, Platform, Platforms
from pencilml._storage.lti.scores import Link, Score, Scores

__all__ = ["Access", "Context", "Identity", "Link", "LtiStore", "Member", "Platform", "Score"]


class LtiStore:
    def __init__(self, store: HostStore) -> None:
        self.writing = store.writing
        self.platforms = Platforms(store)
        self.contexts = Contexts(store)
        self.members = Members(store)
        self.scores = Scores(store)
