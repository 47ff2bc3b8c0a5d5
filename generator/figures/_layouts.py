"""Ready-made diagrams. Each returns a `Diagram`, to which more can be added."""

import math
from collections.abc import Sequence
from itertools import pairwise, product

from pencilml.generator.figures._canvas import Style
from pencilml.generator.figures._diagram import Diagram

EdgeLabels = Sequence[Sequence[str | None]]
"""A row for each source and a column for each target. None is no arrow, and "" a bare one."""


def state_diagram(
    alt: str, names: Sequence[str], edge_labels: EdgeLabels, *, notes: Sequence[str] = ()
) -> Diagram:
    """States in a ring, where `edge_labels[i][j]` labels the arrow from state i to state j.

    None or "0" leaves that arrow out. `notes` go beside the states. Nodes are named 0, 1, ….
    """
    count = len(names)
    radius = {2: 0.6, 3: 0.75, 4: 1.15}.get(count, 0.25 * count)
    diagram = Diagram(alt, spacing=(95, 80))
    for index, (name, note) in enumerate(zip(names, notes or [""] * count, strict=True)):
        # Clockwise from the upper left, with the first two states side by side.
        angle = math.tau * (index - 0.5) / count
        at = (radius * math.sin(angle), -radius * math.cos(angle))
        diagram.node(index, at, label=name, note=note)
    for source, row in enumerate(edge_labels):
        for target, label in enumerate(row):
            if label is not None and label != "0":
                diagram.edge(source, target, label=label)
    return diagram


def layered_diagram(
    alt: str,
    layers: Sequence[Sequence[str]],
    edge_labels: Sequence[EdgeLabels] | None = None,
    *,
    headings: Sequence[str] = (),
    row_names: Sequence[str] = (),
    path: Sequence[int] = (),
) -> Diagram:
    """A trellis or a network: a column of nodes for each layer's labels, joined left to right.

    `edge_labels[t][i][j]` labels the arrow from node i of layer t to node j of the next, and None
    there leaves it out; by default all are drawn, bare. `path` gives a node of each layer, counted
    from 0, to join in bold. Nodes are named (t, i).
    """
    labelled = any(label for table in edge_labels or () for row in table for label in row)
    spacing = (130, 68) if labelled else (82, 48)
    diagram = Diagram(alt, spacing=spacing)
    rows = max(map(len, layers), default=0)
    on_path = set(enumerate(path))
    for t, layer in enumerate(layers):
        for i, label in enumerate(layer):
            at = (t, i + (rows - len(layer)) / 2)
            diagram.node((t, i), at, label=label, bold=(t, i) in on_path)
    for t, (sources, targets) in enumerate(pairwise(layers)):
        for i, j in product(range(len(sources)), range(len(targets))):
            text = "" if edge_labels is None else edge_labels[t][i][j]
            if text is not None:
                bold = {(t, i), (t + 1, j)} <= on_path
                style: Style = "bold" if bold else "faint" if path else "thin"
                diagram.edge((t, i), (t + 1, j), label=text, style=style)
    for t, heading in enumerate(headings):
        diagram.caption((t, -29 / spacing[1]), heading)
    for i, name in enumerate(row_names):
        diagram.caption((-0.55, i), name)
    return diagram


def tree_diagram(alt: str, root: str, branches: Sequence[str], leaves: Sequence[str]) -> Diagram:
    """One split of a decision tree: a labelled branch from the root to each leaf.

    The root is named "root", and the leaves 0, 1, ….
    """
    diagram = Diagram(alt, spacing=(80, 70))
    diagram.node("root", ((len(leaves) - 1) / 2, 0), label=root)
    for index, (branch, leaf) in enumerate(zip(branches, leaves, strict=True)):
        diagram.node(index, (index, 1), label=leaf, outline="box").edge("root", index, label=branch)
    return diagram
