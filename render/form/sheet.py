"""What turns an HTML sheet into homework: its boxes, and a button that saves an answer file."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from html import escape

from pencilml.render.form import STATIC, entry
from pencilml.render.paper import Homework
from pencilml.render.view import Question

OPENING = """<div class="hand-in" id="how" hidden><p>You can type your answers here, and this
browser keeps them. To hand them in, <a href="#hand-in">save the answer file</a> and upload it.
</p></div>
<noscript><p class="hand-in">To type your answers, download this file and open it in a browser.</p>
</noscript>
"""
_SIGNATURE = """<p><label>Your name <input id="signed-name" maxlength="200" required></label>
<label>Your ID <input id="signed-id" maxlength="200" required></label></p>"""


def boxes(question: Question, token: str, label: str, choices: Sequence[str]) -> str:
    """`choices` are the options as the paper prints them, which its prompt then leaves out."""
    if choices:
        question = replace(question, options=dict(zip(question.options, choices, strict=True)))
    name, data = f"answer-{label}", {"question": token}
    return entry(question, name, label=label, prompt=f"prompt-{label}", data=data)


def closing(homework: Homework) -> str:
    facts = {"format": homework.FORMAT, "schema": homework.SCHEMA, **vars(homework)}
    data = " ".join(
        f'data-{name}="{escape(str(facts[name]))}"'
        for name in ("format", "schema", "quiz", "title", "id", "name")
    )
    return f"""<form class="hand-in" id="hand-in" {data} hidden>
<h2>Hand in</h2>{"" if homework.is_named else _SIGNATURE}
<p id="blanks"></p>
<p><button>Save the answer file</button> <button type="button">Load one…</button>
<input type="file" hidden></p>
<p role="status"></p>
</form>
{_style_and_script()}
"""


@cache
def _style_and_script() -> str:
    """As text, since the sheet is one file."""
    style, script = (
        "".join((STATIC / f"{name}.{ending}").read_text("utf-8") for name in ("boxes", "sheet"))
        for ending in ("css", "js")
    )
    joined = re.sub(r"(?m)^import .*\n", "", script)
    return f'<style>\n{style}</style>\n<script type="module">\n{joined}</script>'
