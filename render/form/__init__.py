"""The answer boxes of every page that takes answers. They need no server and no framework.

- `entry` writes one part's boxes. `static/boxes.css` styles them, and `static/boxes.js` reads them,
  fills them and gives them their keyboard.
- `fields` joins the boxes' texts into the one answer that is marked, and splits it again.
- `static/outbox.js` keeps answers in the browser until a server has them. It states what it asks
  of the server, and `delivery` has the server's side of the messages.

The scripts are modules that import nothing, so a page can link to them or hold their text.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pencilml.grader import MAX_LENGTH, BoxType, kind_named
from pencilml.render import to_html, to_text
from pencilml.render.form.fields import MOST_WRITTEN, Asked

if TYPE_CHECKING:
    from jinja2 import Template

STATIC = Path(__file__).with_name("static")


def entry(
    part: Asked,
    name: str,
    texts: Sequence[str] | None = None,
    *,
    label: str,
    prompt: str,
    described_by: str = "",
    note: str = "",
    is_fault: bool = False,
    focus: str = "",
    data: Mapping[str, object] | None = None,
) -> str:
    """HTML for one part's boxes, all of which a form sends under `name`.

    `texts` are from `fields.to_fields`, and `label` is the part's own, such as "2b". `prompt` and
    `described_by` are ids on the page. The `note` says how the answer was read. `focus` is an
    attribute for the first box, and `data` becomes data attributes for the page's own script.
    """
    is_written = part.boxes.type is BoxType.WRITING
    return _template().render(
        part=part,
        name=name,
        texts=[""] * part.boxes.size if texts is None else texts,
        label=label,
        prompt=prompt,
        described_by=f"{described_by} {name}-help".strip(),
        note=note,
        is_fault=is_fault,
        focus=focus,
        data={f"data-{key}": value for key, value in (data or {}).items()},
        # One more than can be read, so that a text which was cut is known to be too long.
        most=1 + (MOST_WRITTEN if is_written else MAX_LENGTH),
        how_to_type=kind_named(part.kind).how_to_type,
    )


@cache
def _template() -> "Template":
    from jinja2 import Environment, StrictUndefined

    jinja = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    jinja.filters.update(
        phrase=lambda markdown: to_html(markdown, {}).removeprefix("<p>").removesuffix("</p>"),
        plain=to_text,
    )
    source = Path(__file__).with_name("entry.html.j2").read_text("utf-8")
    return jinja.from_string(source, {"BoxType": BoxType})
