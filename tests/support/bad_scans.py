"""Files that `scan` must refuse: broken, encrypted, or just past a limit."""

import struct
import zlib

from pencilml._scanning.files import MOST_BYTES, MOST_PAGES

TOO_LARGE = 7_001, 9_999
"""70,002,999 pixels."""


def write_pdf(path, pages=1, last_image=None, is_encrypted=False):
    """Blank pages. The last may hold a black image of this size. No password opens it."""
    width, height = last_image or (1, 1)
    pixels = zlib.compress(bytes((width + 7) // 8 * height), 1).hex()
    page, secret = "/Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]", f"<{'00' * 32}>"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{'3 0 R ' * (pages - 1)}4 0 R]/Count {pages}>>",
        f"<<{page}>>",
        f"<<{page}/Contents 5 0 R/Resources<</XObject<</Scan 6 0 R>>>>>>",
        "<</Length 27>>stream\n595 0 0 842 0 0 cm /Scan Do\nendstream",
        f"<</Subtype/Image/Width {width}/Height {height}/ColorSpace/DeviceGray/BitsPerComponent 1"
        f"/Filter[/ASCIIHexDecode/FlateDecode]/Length {len(pixels)}>>stream\n{pixels}\nendstream",
        f"<</Filter/Standard/V 1/R 2/P -4/O{secret}/U{secret}>>",
    ]
    body = "".join(f"{at} 0 obj{each} endobj\n" for at, each in enumerate(objects, 1))
    lock = "/Encrypt 7 0 R/ID[<00><00>]" * is_encrypted
    path.write_bytes(f"%PDF-1.4\n{body}trailer<</Root 1 0 R{lock}>>\n".encode())


def write_tiff(path, pages, last_size=(1, 1), cut=0):
    """Pages of one white pixel. The last claims to be of this size."""
    content = bytearray(b"II*\0\x0a\0\0\0\xff\xff")
    for left in reversed(range(pages)):
        width, height = (1, 1) if left else last_size
        tags = {256: width, 257: height, 258: 8, 262: 1, 273: 8, 279: 1}
        content += struct.pack("<H", len(tags))
        content += b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
        content += struct.pack("<I", left and len(content) + 4)
    path.write_bytes(content[: len(content) - cut])


def write_png(path, width, height):
    """Black, with a bit to a pixel."""
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0),
        b"IDAT" + zlib.compress(bytes(((width + 7) // 8 + 1) * height), 1),
        b"IEND",
    ]
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))


def _write_sparse(path):
    write_pdf(path)
    with path.open("ab") as file:
        file.truncate(MOST_BYTES + 1)


BAD_FILES = {
    "empty.pdf": (lambda path: path.touch(), "is not a PDF or an image"),
    "cut.pdf": (lambda path: path.write_bytes(b"%PDF-1.7\n1 0 obj"), "is a broken PDF"),
    "cut.tif": (lambda path: write_tiff(path, 3, cut=100), "is a broken image"),
    "locked.pdf": (lambda path: write_pdf(path, is_encrypted=True), "is encrypted"),
    "heavy.pdf": (_write_sparse, "4,000,000,000 bytes"),
    "long.pdf": (lambda path: write_pdf(path, MOST_PAGES + 1), "50,000 pages"),
    "long.tif": (lambda path: write_tiff(path, MOST_PAGES + 1), "50,000 pages"),
    "large.png": (lambda path: write_png(path, *TOO_LARGE), "70,000,000 pixels"),
    "vast.pbm": (lambda path: path.write_bytes(b"P4 90000 90000\n"), "70,000,000 pixels"),
}
"""By name, how to write it and what is said of it."""
LARGE_PAGES = {
    "large.pdf": lambda path: write_pdf(path, 2, TOO_LARGE),
    "large.tif": lambda path: write_tiff(path, 2, TOO_LARGE),
}
"""Only the second of their pages is at fault."""
