"""What the shape of one character shows. Each is cut to its ink."""

import numpy as np
from scipy import ndimage

from pencilml._scanning.ink import Darkness, Mask


def is_struck(ink: Mask) -> bool:
    """Whether it is too wide for one character, blotted, scribbled over, or has a line through."""
    height, width = ink.shape
    if width > 1.5 * height or (ink.mean() > 0.68 and width > 0.6 * height):
        return True
    if crossings(ink) > 3 or crossings(ink.T) > 4:
        return True
    thickness, end = ink.sum(axis=0), max(width // 8, 1)
    if width < 0.8 * height or max(*thickness[:end], *thickness[-end:]) > 0.25 * height:
        return False  # Nothing sticks out on both sides.
    levels, along = np.arange(height), np.linspace(0, 1, width)
    rows = levels[:, None, None] * (1 - along) + levels[None, :, None] * along
    is_mid_way = abs(rows.mean(axis=2) - height / 2) < 0.22 * height
    through = ink[rows.round().astype(int), np.arange(width)].mean(axis=2) * is_mid_way
    return bool(through.max() > 0.95)


def crossings(ink: Mask) -> int:
    """How many strokes the busier rows meet."""
    strokes = (ink[:, 1:] > ink[:, :-1]).sum(axis=1) + ink[:, 0]
    strokes = np.sort(strokes[strokes > 0])
    return int(strokes[int(0.85 * (len(strokes) - 1))])


def is_unlike(digit: str, ink: Mask) -> bool:
    """Whether it is more like a digit that the model confidently takes for this one."""
    height, quarter = len(ink), max(len(ink) // 4, 1)
    weight = (np.nonzero(ink)[0].mean() + 0.5) / height
    foot = ink[-quarter:].sum() / ink.sum()
    head = ink[:quarter].any(axis=0).sum()
    match digit:
        case "9":  # A 2 with a loop at its top.
            return bool(weight > 0.5)
        case "4":  # A 6 whose loop is closed up.
            return bool(weight > 0.55 and foot > 0.25)
        case "7":  # A 1 with an upstroke.
            return bool(head < 0.45 * height or head < 0.55 * ink.shape[1])
        case "1":  # A 2 with a small head.
            return bool(ink.sum(axis=1).max() > 0.75 * height)
    return False


def without_slant(shade: Darkness) -> Darkness:
    rows, columns = np.nonzero(shade >= shade.max() / 2)
    slant = np.clip(np.cov(rows, columns, bias=True)[0, 1] / (rows.var() + 1), -0.6, 0.6)
    roomy = np.pad(shade, ((0, 0), (len(shade), len(shade))))
    offset = 0, -slant * len(shade) / 2
    sheared = ndimage.affine_transform(roomy, [[1, 0], [slant, 1]], offset, order=1)
    inked = np.nonzero(sheared.max(axis=0) >= sheared.max() / 3)[0]
    return np.asarray(sheared[:, inked[0] : inked[-1] + 1])
