"""A small Moodle and a small Canvas: they import, mark and report by the real ones' rules.

Nothing here uses the exporters' code. A student knows a part's answer and reads the instructions.
"""

import csv
import html
import re
from base64 import b64decode
from dataclasses import dataclass, field
from decimal import Decimal
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np

GAP = re.compile(r"\{(\d*):(NUMERICAL|MULTICHOICE_V|MULTIRESPONSE):(.*?)(?<!\\)\}", re.DOTALL)
NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
EMOTICON = re.compile(
    r"\((?:h|heart|y|n|grr|martin| )\)|:[()]|:o\)|:-[()DPpIX/]|[;B^8]-\)"
    r"|[V8|]-\.|8-[o\[]|P-\||xx-P|\}-\]"
)
PNG = b"\x89PNG"


def plain(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup)).strip()


@dataclass
class Box:
    weight: float
    context: str
    """The text between the part's prompt and this box."""
    windows: list = field(default_factory=list)
    """Each a value, a tolerance, a share and feedback."""
    options: list = field(default_factory=list)
    """Each a text, a share and feedback."""
    takes_several: bool = False

    def mark(self, typed):
        """The share and the feedback. The first match wins."""
        for value, tolerance, *verdict in self.windows:
            if re.fullmatch(NUMBER, typed) and abs(Decimal(typed) - value) <= tolerance:
                return tuple(verdict)
        return next((tuple(rest) for text, *rest in self.options if plain(text) == typed), (0, ""))

    @property
    def width(self):
        """That of the longest answer, which Moodle stores as PHP prints a number."""
        return max(len(f"{float(value):.14G}") for value, *_ in self.windows)

    @property
    def right(self):
        if self.options:
            right = [plain(text) for text, share, _ in self.options if share > 0]
            return "; ".join(right) if self.takes_several else right[0]
        return str(self.windows[0][0])


@dataclass
class Question:
    name: str
    text: str
    boxes: list
    solution: str


def import_moodle(path):
    """The questions of each category."""
    categories = {}
    for element in ElementTree.parse(path).getroot():
        if element.get("type") == "category":
            questions = categories[element.findtext("category/text")] = []
            continue
        assert element.get("type") in ("cloze", "essay")
        for own in (element.find("questiontext"), element.find("generalfeedback")):
            files = {file.get("name"): b64decode(file.text) for file in own.iter("file")}
            for name in re.findall(r'src="(.*?)"', own.findtext("text")):
                assert files[name.removeprefix("@@PLUGINFILE@@/")].startswith(PNG)
        text = element.findtext("questiontext/text")
        boxes = [_gap(gap, text[: gap.start()].rpartition("<em>")[2]) for gap in GAP.finditer(text)]
        assert bool(boxes) == (element.get("type") == "cloze") and "{#" not in text
        solution = element.findtext("generalfeedback/text")
        questions.append(
            Question(element.findtext("name/text"), GAP.sub("_", text), boxes, solution)
        )
    return categories


def _gap(gap, context):
    def unescaped(text):
        return html.unescape(text).replace(r"\}", "}").replace(r"\#", "#")

    box = Box(int(gap[1]), plain(GAP.sub("", context)))
    if gap[2] == "MULTIRESPONSE":
        return _check_boxes(box, re.split(r"(?<!\\)~", gap[3]))
    for alternative in re.split(r"(?<!\\)~", gap[3]):
        prefix, rest = re.fullmatch(r"(=|%0%|)(.+)", alternative, re.DOTALL).groups()
        answer, feedback, *_ = *re.split(r"(?<!\\)#", rest, maxsplit=1), ""
        verdict = int(prefix == "="), unescaped(feedback)
        if gap[2] == "NUMERICAL":
            numbers = re.fullmatch(f"({NUMBER}):({NUMBER})", answer).groups()
            box.windows.append((*map(Decimal, numbers), *verdict))
        else:
            box.options.append((unescaped(answer), *verdict))
    assert box.weight > 0 and box.mark(box.right)[0] == 1 and len(box.options) != 1
    return box


def _check_boxes(box, alternatives):
    """The positive fractions are scaled to a sum of 1, and the others stay as they are."""
    found = [re.fullmatch(r"(?:=|%(-?[\d.]+)%)(.+)", text).groups() for text in alternatives]
    right, box.takes_several = sum(percent is None for percent, _ in found), True
    box.options = [
        (text, float(percent) / 100 if percent else 1 / right, "") for percent, text in found
    ]
    return box


def import_canvas(path):
    """The questions of each group."""
    with ZipFile(path) as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        files = {f.get("href"): package.read(f.get("href")) for f in manifest.findall(".//{*}file")}
    source = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    for name in re.findall(r'src="%24IMS-CC-FILEBASE%24/(.*?)"', files[source].decode()):
        assert files[name].startswith(PNG)
    groups = {}
    for section in ElementTree.fromstring(files[source]).findall(".//{*}section/{*}section"):
        assert section.findtext(".//{*}selection_number") == "1"
        points = float(section.findtext(".//{*}points_per_item"))
        groups[section.get("title")] = [_item(x, points) for x in section.findall("{*}item")]
    return groups


def _ticked(rule):
    """The options that a rule wants chosen. A select-all rule also names those that it does not."""
    named, barred = (
        {x.text for x in rule.findall(f".//{at}{{*}}varequal")} for at in ("", "{*}not/")
    )
    return named - barred


def _item(item, points):
    text = item.findtext("{*}presentation/{*}material/{*}mattext")
    remarks = {x.get("ident"): x.findtext(".//{*}mattext") for x in item.findall("{*}itemfeedback")}
    box, rules = Box(points, plain(text.rpartition("<em>")[2])), item.findall(".//{*}respcondition")
    box.takes_several = item.find(".//*[@rcardinality='Multiple']") is not None
    # Every window is right, whatever its score, and only its upper end is read.
    for window in item.findall(".//{*}or"):
        value, upper = (
            Decimal(window.findtext(f".//{{*}}{tag}")) for tag in ("varequal", "varlte")
        )
        box.windows.append((value, upper - value, 1, ""))
    for label in item.findall(".//{*}render_choice/{*}response_label"):
        own = [rule for rule in rules if label.get("ident") in _ticked(rule)]
        share = int(any(rule.findtext("{*}setvar") == "100" for rule in own))
        links = [x.get("linkrefid") for rule in own for x in rule.findall("{*}displayfeedback")]
        box.options.append(
            (label.findtext(".//{*}mattext"), share, "".join(map(remarks.get, links)))
        )
    return Question(item.get("title"), text, [box], remarks["general_fb"])


def typed_into(boxes, kind, value, canvas=False):
    """What a student with this answer types, to three figures where the prompt asks no more."""
    numbers, context = np.ravel(value).astype(float), boxes[0].context
    if pivot := re.search(r"entry (\d+) is exactly 1", context):
        at = int(pivot[1]) - 1
        numbers = np.delete(numbers / numbers[at], at) if numbers[at] else []
    elif "smallest to the largest" in context:
        numbers = np.sort(numbers)
    texts = []
    for box, number in zip(boxes, numbers, strict=False):
        power = re.search(r"multiply it by \\\(10\^\{(\d+)\}", box.context)
        number = float(f"{number:.{12 if kind == 'exact' else 3}g}") * 10 ** int(
            power[1] if power else 0
        )
        texts.append(f"{number:.4f}" if canvas else f"{number:.12g}")
    return texts


def write_csv(path, rows):
    with open(path, "w", encoding="utf-8-sig", newline="") as file:  # noqa: PTH123
        csv.writer(file).writerows(rows)
    return path


def moodle_rows(*attempts, with_text=True):
    """Each attempt is a letter, a status, and each question with the texts in its boxes."""
    kinds = ["Question", "Response", "Right answer"][not with_text :]
    header = ["Last name", "First name", "Email address", "Status", "Started", "Grade/10.00"]
    rows = [header + [f"{k} {n}" for n in range(1, len(attempts[0][2]) + 1) for k in kinds]]
    for who, status, replies in attempts:
        row = [who, "Sample", f"{who.lower()}@example.org", status, "3 March 2026 10:15 AM"]
        row.append("5.00" if status == "Finished" else "-")
        for question, texts in replies:
            if not question.boxes:
                row += [plain(question.text), texts or "-", "-"][not with_text :]
                continue
            summaries = [
                "; ".join(f"part {n}: {text}" for n, text in enumerate(own, 1)).strip() or "-"
                for own in (texts, [box.right for box in question.boxes])
            ]
            row += [plain(question.text), *summaries][not with_text :]
        rows.append(row)
    return rows


def canvas_rows(*attempts):
    """Each attempt is a letter, and each question with the text in its box."""
    drawn = {question.text: question for _, replies in attempts for question, _ in replies}
    header = ["name", "id", "sis_id", "section", "section_id", "submitted", "attempt"]
    for number, question in enumerate(drawn.values(), 100):
        header += [f"{number}: {plain(question.text)}", question.boxes[0].weight]
    rows = [[*header, "n correct", "n incorrect", "score"]]
    for who, replies in attempts:
        row = [f"Sample {who}", ord(who), f"S-{who}", "A", 7, "2026-03-03 10:15:00 UTC", 1]
        given = {question.text: text for question, text in replies}
        for text, question in drawn.items():
            (box,) = question.boxes
            row += (
                [given[text], box.weight * box.mark(given[text])[0]] if text in given else ["", ""]
            )
        rows.append([*row, 0, 0, 0])
    return rows


def all_right(question):
    return [box.right for box in question.boxes]
