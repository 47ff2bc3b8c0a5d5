"""Load an image file as something that every format can show, at a size that fits the page."""

from base64 import b64encode
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from pencilml._files import read_bytes
from pencilml._quiz.own import Picture
from pencilml.render import typesetter

MOST_BYTES = 10_000_000
_SMALL_ENOUGH = 300_000
"""Every paper holds a copy, so a larger file gives way to a smaller rendering."""
_PPI = {"svg": 300, "png": 200, "jpeg": 200}
_POINTS_PER_INCH = 72
_PAGE = """#set page(width: auto, height: auto, margin: 0pt, fill: white)
#context {{
  let size = measure(image("{name}"))
  let width = if {millimetres} > 0 {{ {millimetres} * 1mm }} else {{
    calc.min(calc.max(size.width, 30mm), 120mm, 80mm * (size.width / size.height))
  }}
  image("{name}", width: calc.min(width, 200mm * (size.width / size.height)))
}}"""


def loaded(picture: Picture, folder: Path) -> Picture:
    """SVG becomes PNG, so that no paper carries its scripts, comments or hidden layers."""
    path = folder / Path(picture.file).expanduser()
    if not path.is_file():
        raise ValueError(f"there is no file {path}. Put the image beside the quiz file.")
    original = read_bytes(path, MOST_BYTES)
    format = _format_of(original, path)
    rendering = _rendered(original, format, picture.millimetres, path)
    # A PNG begins with its width and its height in pixels.
    pixels = (int.from_bytes(rendering[at : at + 4]) for at in (16, 20))
    width, height = (max(round(n * _POINTS_PER_INCH / _PPI[format]), 1) for n in pixels)
    # Not every format turns a photograph the way that its Exif data say.
    is_plain = format != "svg" and b"Exif\0" not in original and b"eXIf" not in original
    is_kept = is_plain and len(original) <= max(len(rendering), _SMALL_ENOUGH)
    return replace(
        picture,
        width=width,
        height=height,
        format=format if is_kept else "png",
        digest=sha256(original).hexdigest()[:16],
        base64=b64encode(original if is_kept else rendering).decode(),
    )


def _format_of(content: bytes, path: Path) -> str:
    if content.startswith(b"\x89PNG"):
        return "png"
    if content.startswith(b"\xff\xd8"):
        return "jpeg"
    if b"<svg" in content[:10_000]:
        return "svg"
    raise ValueError(f"{path} is not a PNG, JPEG or SVG image. Save it as one of those.")


def _rendered(content: bytes, format: str, millimetres: float | None, path: Path) -> bytes:
    if not typesetter.is_installed():
        raise ValueError("images need the typst package. Install PencilML on an x64 Python.")
    import typst

    # In a folder of its own, so that an SVG can bring in no other file.
    with TemporaryDirectory() as folder:
        name, page = f"image.{format}", Path(folder, "page.typ")
        Path(folder, name).write_bytes(content)
        page.write_text(_PAGE.format(name=name, millimetres=millimetres or 0), "utf-8")
        try:
            png = typst.compile(str(page), root=folder, format="png", ppi=_PPI[format])
        except typst.TypstError as error:
            reason = str(error).strip().splitlines()[0]
            raise ValueError(f"{path} cannot be shown: {reason}. Save it again as PNG.") from None
    assert isinstance(png, bytes)
    return png
