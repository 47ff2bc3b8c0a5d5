"""Evaluate the arithmetic that a solution prints, to find a false `=`.

| Module | Job |
|---|---|
| `passages`, `chains` | Find the formulas in a text, and cut them at their relations |
| `grouping`, `sides` | Read what stands between two relations |
| `ranges`, `arrays` | Calculate with rounded numbers |
| `facts` | What a problem says about its numbers and symbols |
| `comparison` | Whether two sides agree in any reading |
| `claims` | Which comparisons the text asserts |
"""

from pencilml.generator.arithmetic.claims import Claim, judge
from pencilml.generator.arithmetic.passages import Passage

__all__ = ["Claim", "Passage", "judge"]
