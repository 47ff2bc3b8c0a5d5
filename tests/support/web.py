"""Use the browser front end: as a real server, or through its forms with no script."""

import re
import subprocess
import sys
from contextlib import contextmanager
from html.parser import HTMLParser

from werkzeug.datastructures import MultiDict

from pencilml.render.form import fields


@contextmanager
def serving(history, *options):
    """`pencilml serve` in a process of its own. Yields its address."""
    program = [sys.executable, "-c", "from pencilml._cli import main; main()"]
    command = [*program, "serve", "--port", "0", "--history", history, *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def as_fields(tutor, problem, part, typed):
    """What a student would put in each of the part's fields to give this answer."""
    read_as = tutor.read_as(problem, part, typed).read_as
    return fields.to_fields(tutor.problem(problem).part(part), typed, read_as)


class Page(HTMLParser):
    """A response, whose buttons send what a browser would send."""

    def __init__(self, client, response):
        super().__init__()
        self.client, self.html, self.status = client, response.text, response.status_code
        self.path, self.was_redirected = response.request.path, bool(response.history)
        self.buttons, self.values, self.words = [], MultiDict(), []
        self._form = self._button = self._select = None
        self.feed(self.html)
        self.text = " ".join("".join(self.words).split())

    @classmethod
    def at(cls, client, path):
        return cls(client, client.get(path))

    @property
    def id(self):
        return int(self.path.rpartition("/")[2])

    def press(self, caption, typed=None):
        """`typed` has new values for fields, by their names."""
        button = next(b for b in self.buttons if caption in (b["text"].strip(), b.get("value")))
        action, data = button["form"]
        data = {**data.to_dict(flat=False), **(typed or {})}
        if "name" in button:
            data[button["name"]] = button["value"]
        return Page(self.client, self.client.post(action, data=data, follow_redirects=True))

    def handle_starttag(self, tag, attributes):
        element = dict(attributes)
        if tag == "form":
            self._form = element["action"], MultiDict()
        elif tag == "button":
            self._button = {**element, "form": self._form, "text": ""}
            self.buttons.append(self._button)
        elif tag == "input" and (element.get("type") != "radio" or "checked" in element):
            self._add(element["name"], element["value"])
        elif tag == "select":
            self._select = element["name"], []
        elif tag == "option":
            options = self._select[1]
            options.insert(0 if "selected" in element else len(options), element["value"])

    def handle_endtag(self, tag):
        if tag == "button":
            self._button = None
        elif tag == "select":
            self._add(self._select[0], self._select[1][0])

    def handle_data(self, data):
        self.words.append(data)
        if self._button:
            self._button["text"] += data

    def _add(self, name, value):
        self._form[1].add(name, value)
        self.values.add(name, value)
