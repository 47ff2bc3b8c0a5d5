"""Jinja's complaints about a template's syntax, in an author's words and at the right line."""

import re

import jinja2

from pencilml.generator.errors import suggest

_CLOSERS = {"<<": ">>", "<%": "%>", "<#": "#>"}
_BLOCK = re.compile(r"<%[-+]? *(end)?(for|if|sum|product|list|commas|aligned|filter|macro|call)\b")


def syntax_fault(
    error: jinja2.TemplateSyntaxError, text: str, environment: jinja2.Environment
) -> tuple[int, str]:
    """Jinja notices a tag that was left open only further down."""
    message = error.message or ""
    if unknown := re.match(r"No filter named '(\w+)'", message):
        filters = filter(str.isidentifier, environment.filters)
        return error.lineno, f"there is no filter '{unknown[1]}'. {suggest(unknown[1], filters)}"
    if "sandboxed" in message:
        return error.lineno, message
    start, reason = _open_tag(text) or _open_block(text) or (None, "")
    if start is not None and (line := text.count("\n", 0, start) + 1) <= error.lineno:
        return line, reason
    return error.lineno, (
        f"{message.rstrip('.')}. A tag holds one Jinja expression, such as << given.x ** 2 >>, "
        "and TeX stands outside it."
    )


def _open_tag(text: str) -> tuple[int, str] | None:
    pieces = re.finditer(r"(?s)<#.*?#>|(<[<%#])((?:(?!<[<%#]).)*)", text)
    for piece in pieces:
        if (opener := piece[1]) and _CLOSERS[opener] not in piece[2]:
            other = r" For 'much less than', write \ll." * (opener == "<<")
            return piece.start(), f"this {opener} is never closed. Add {_CLOSERS[opener]}.{other}"
    return None


def _open_block(text: str) -> tuple[int, str] | None:
    opened: list[re.Match[str]] = []
    for tag in _BLOCK.finditer(text):
        if not tag[1]:
            opened.append(tag)
        elif not any(each[2] == tag[2] for each in opened):
            return tag.start(), f"this end{tag[2]} closes nothing. Remove it."
        elif opened[-1][2] == tag[2]:
            opened.pop()
        else:
            break
    if not opened:
        return None
    name = opened[-1][2]
    return opened[-1].start(), f"this {name} is never closed. Add <% end{name} %> in its section."
