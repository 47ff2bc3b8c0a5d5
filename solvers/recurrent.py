"""The size of a recurrent layer.

>>> parameters("lstm", inputs=3, units=2)
48
"""

BLOCKS = {"simple": 1, "gru": 3, "lstm": 4}
"""How many gates and candidates a cell has, each with its own weights and biases."""


def parameters(cell: str, inputs: int, units: int) -> int:
    """Each block has a weight from every input and every unit to every unit, and one bias each."""
    return BLOCKS[cell] * units * (inputs + units + 1)
