"""A quiz with every sort of own question, and what a student sees of it."""

import re
import struct
import zlib

from support.terms import FRUIT

OWN = (
    FRUIT.replace("points = 6", "points = 8")
    + r"""working = { rubric = [{ points = 2, text = "States the rule" }] }

[[problems]]
id = "proof"
text = 'Show that $f(w) = \lVert Xw - y \rVert^2$ is convex.'
points = 6
answer = 'The Hessian is $2 X^T X$, which is positive semidefinite.'
rubric = [{ points = 3, text = "Finds the Hessian" }, { points = 3, text = "Argues its sign" }]

[[problems]]
id = "variance"
text = "Which of these reduce variance?"
points = 2
options = ["More data", "A deeper tree", "Bagging", "Less regularization"]
correct = [1, 3]

[[problems]]
id = "loss"
text = "Which loss does an SVM use?"
options = ["Hinge", "Squared", "> 0", "None of the above"]
correct = 1
"""
)
"""Its parts 1a, 1b, 1c, 1w, 2, 3 and 4 are worth 2, 3, 1, 2, 6, 2 and 1."""
SECRETS = ("Hessian", "semidefinite", "Argues", "States the rule")


def letters(sheet, *texts):
    """Of these options, on a Markdown sheet."""
    return ", ".join(re.search(rf"\*\*([A-Z])\.\*\* {text}\n", sheet)[1] for text in texts)


def png(width, height):
    def chunk(name, data):
        return (
            struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))
        )

    rows = (b"\0" + bytes((x + y) % 256 for x in range(width)) for y in range(height))
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    body = chunk(b"IDAT", zlib.compress(b"".join(rows)))
    return b"\x89PNG\r\n\x1a\n" + header + body + chunk(b"IEND", b"")
