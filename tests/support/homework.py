"""Answer files as a sheet's script saves them. tests/browser has the real thing."""

import json
import zipfile
from html.parser import HTMLParser
from pathlib import Path


class Sheet(HTMLParser):
    def __init__(self, student, out="out"):
        super().__init__()
        self.html = Path(out, "students", f"{student}.html").read_text("utf-8")
        self.tokens, self.facts = {}, {}
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        data = {name[5:]: value for name, value in attributes if name.startswith("data-")}
        if "question" in data:
            self.tokens[data["label"]] = data["question"]
        elif tag == "form":
            self.facts = data

    def file(self, boxes, saved="2030-03-01T09:00:00.000Z", **changes):
        """`boxes` has the texts by label."""
        answers = [
            {"label": label, "question": token, "boxes": boxes.get(label, [])}
            for label, token in self.tokens.items()
        ]
        data = {**self.facts, "schema": 1, "signed": None, "saved": saved, "answers": answers}
        return json.dumps(data | changes, indent=1).encode()


def zipped(files, path="submissions.zip", method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def in_folder(files, folder="submissions"):
    for name, content in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(content)
    return folder
