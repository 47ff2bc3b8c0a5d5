"""A number as digits that read back."""


def write_number(value: float, figures: int) -> str:
    """
    >>> [write_number(value, 3) for value in (0.1 + 0.2, -0.0, 45678.0, 3.2e-5)]
    ['0.3', '0', '45700', '3.2e-5']
    """
    digits, _, exponent = f"{value + 0.0:.{figures}g}".partition("e")
    if not exponent:
        return digits
    power = int(exponent)
    return f"{float(f'{digits}e{power}'):.0f}" if 0 < power < 10 else f"{digits}e{power}"
