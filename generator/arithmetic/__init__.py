"""Evaluate the arithmetic that a solution prints, to find a false `=`.

`chains` cuts formulas at their relations, `sides` reads what stands between them, `ranges` and
`arrays` calculate with rounded numbers, `facts` holds what a problem says, and `claims` judges.
"""

from pencilml.generator.arithmetic.claims import Claim, Passage, judge

__all__ = ["Claim", "Passage", "judge"]
