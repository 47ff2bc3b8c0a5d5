"""Directed acyclic graphs on the nodes 1, 2, ..., and the independences that they imply.

>>> graph = Dag(((1, 3), (2, 3), (3, 4)), 4)
>>> graph.separates(1, 2, ()), graph.separates(1, 2, (4,)), graph.blanket(1)
(True, False, (2, 3))
"""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import NamedTuple

Nodes = tuple[int, ...]
Edges = tuple[tuple[int, int], ...]
Opening = Callable[[Collection[int]], Collection[int]]
"""From the observed nodes, those at which a collider lets a path through."""


class Path(NamedTuple):
    """A walk along arrows in either direction, which visits no node twice."""

    nodes: Nodes
    colliders: Nodes
    """The inner nodes at which both of its arrows point in."""
    relays: Nodes
    """The other inner nodes."""

    def blockers(self, observed: Collection[int], opened: Collection[int]) -> list[int]:
        """The observed relays, and the colliders that are not opened."""
        closed = [node for node in self.colliders if node not in opened]
        return [node for node in self.relays if node in observed] + closed


@dataclass
class Dag:
    """Edges that form a cycle raise `graphlib.CycleError`."""

    edges: Edges
    size: int

    def __post_init__(self) -> None:
        self.nodes = tuple(range(1, self.size + 1))
        edges = sorted(self.edges)
        self.parents = {node: tuple(a for a, b in edges if b == node) for node in self.nodes}
        self.children = {node: tuple(b for a, b in edges if a == node) for node in self.nodes}
        self.order = tuple(TopologicalSorter(self.parents).static_order())
        """Parents come before their children."""
        self._paths: dict[int, list[Path]] = {}

    def ancestry(self, nodes: Collection[int]) -> Nodes:
        """These nodes and all of their ancestors."""
        found = set(nodes)
        for node in reversed(self.order):
            if node in found:
                found.update(self.parents[node])
        return tuple(sorted(found))

    def paths(self, start: int, end: int) -> list[Path]:
        """Shortest first."""
        if start not in self._paths:
            walks = self._longer(Path((start,), (), ()))
            self._paths[start] = sorted(walks, key=lambda path: len(path.nodes))
        return [path for path in self._paths[start] if path.nodes[-1] == end]

    def _longer(self, path: Path) -> Iterator[Path]:
        *earlier, last = path.nodes
        parents, inner = self.parents[last], (last,) if earlier else ()
        for node in (*parents, *self.children[last]):
            if node not in earlier:
                if earlier and earlier[-1] in parents and node in parents:
                    longer = Path((*path.nodes, node), path.colliders + inner, path.relays)
                else:
                    longer = Path((*path.nodes, node), path.colliders, path.relays + inner)
                yield longer
                yield from self._longer(longer)

    def separates(
        self, a: int, b: int, observed: Collection[int], opening: Opening | None = None
    ) -> bool:
        """d-separation: every path is blocked. Observing a collider or a descendant opens it."""
        opened = (opening or self.ancestry)(observed)
        return all(path.blockers(observed, opened) for path in self.paths(a, b))

    def co_parents(self, node: int) -> Nodes:
        """The other parents of its children."""
        parents = {parent for child in self.children[node] for parent in self.parents[child]}
        return tuple(sorted(parents - {node}))

    def blanket(self, node: int) -> Nodes:
        """The Markov blanket: parents, children and the children's other parents."""
        return tuple(sorted({*self.parents[node], *self.children[node], *self.co_parents(node)}))

    def implies(self, other: "Dag") -> bool:
        """Whether every distribution that factorises by this graph does so by the other too."""
        return all(
            self.separates(node, earlier, other.parents[node])
            for place, node in enumerate(other.order)
            for earlier in other.order[:place]
            if earlier not in other.parents[node]
        )
