"""One offline page that shows an instructor what the platform will ask, and what it will accept."""

from collections.abc import Sequence
from html import escape

from pencilml._lms.questions.model import Asked, Box, Group, Item, Window
from pencilml._lms.questions.pages import Prose, question_html

SHOWN = 3
"""Items of each group."""
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 50em; margin: 2em auto; padding: 0 1em }
details.item { border: 1px solid #bbb; border-radius: 6px; padding: 0.5em 1em; margin: 0.6em 0 }
summary { cursor: pointer; color: #444 }
label { display: block }
input[type=text] { width: 6em }
svg { max-width: 100%; height: auto }
.right, .wrong { font-size: 0.85em; margin-left: 0.5em }
.right { color: #116329 }
.wrong { color: #8a3b00; display: block; margin-left: 2em }
"""


def preview_html(title: str, groups: Sequence[Group], notes: Sequence[str]) -> bytes:
    body = [
        f"<h1>{escape(title)}</h1>",
        "<p><b>For the instructor: this page shows the answers.</b> Green is what earns marks, "
        "and brown a known mistake with its feedback.</p>",
        "<p>The platform will mark differently from PencilML:</p>",
        "<ul>" + "".join(f"<li>{escape(note)}</li>" for note in notes) + "</ul>",
    ]
    for group in groups:
        count = len(group.items)
        shown = f", of which {SHOWN} are shown" * (count > SHOWN)
        body.append(f"<h2>{escape(group.name)}</h2>")
        body.append(f"<p>Points: {group.points:g}. Questions to draw from: {count:,}{shown}.</p>")
        body += [_item(item, not at) for at, item in enumerate(group.items[:SHOWN])]
    head = (
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>{_STYLE}</style>\n"
    )
    return (head + "\n".join(body) + "\n</html>\n").encode()


def _item(item: Item, is_open: bool) -> str:
    prose = Prose()

    def gap(part: Asked, box: Box) -> str:
        if box.is_essay:
            return '<textarea rows="6" cols="60" aria-label="answer"></textarea>'
        sort = "checkbox" if box.takes_several else "radio"
        if not box.options:
            return _number(box, prose)
        return "".join(
            f'<label><input type="{sort}" name="{item.code}{part.label}"> {prose.line(o.text)}'
            + '<span class="right">✓ right</span>' * o.is_right
            + (o.feedback and f'<span class="wrong">{prose.line(o.feedback)}</span>')
            + "</label>"
            for o in box.options
        )

    solution = prose.block(f"{item.solution}\n\n{item.rubric}", item.solution_figures)
    return (
        f'<details class="item"{" open" * is_open}><summary>{escape(item.name)}</summary>\n'
        f"{question_html(item, prose, gap)}\n"
        f"<details><summary>Worked solution</summary>{solution}</details></details>"
    )


def _number(box: Box, prose: Prose) -> str:
    return (
        f'<input type="text" aria-label="{box.name or "answer"}">'
        f'<span class="right">✓ {" or ".join(map(_window, box.right))}</span>'
    ) + "".join(
        f'<span class="wrong">{_window(w)}: {prose.line(w.feedback)}</span>' for w in box.wrong
    )


def _window(window: Window) -> str:
    return f"{window.value:.6g}" + f" ± {window.tolerance:.3g}" * bool(window.tolerance)
