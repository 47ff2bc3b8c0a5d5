import json
import re
from pathlib import Path

import pypdfium2
import pytest

from support.building import BAYES, UPDATE, build, sheet, write_quiz
from support.commands import run

ONE = "id,name\n007,Sample A\n"


def pages(path):
    pdf = pypdfium2.PdfDocument(Path("out", path).read_bytes())
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]


def rooms(student):
    """As the HTML sheet has them."""
    html = Path(f"out/students/{student}.html").read_text("utf-8")
    return [float(room) for room in re.findall(r"padding-top:([\d.]+)mm", html)]


def test_titles_can_be_changed_or_hidden():
    write_quiz(BAYES + UPDATE + 'title = "Priors"', "titles = false")
    build()
    assert re.findall(r"## (.*) \(", sheet()) == ["Problem 1", "Problem 2. Priors"]
    write_quiz(BAYES + "title = false\n" + UPDATE, "")
    build()
    assert "## Problem 1 (" in sheet() and "## Problem 2. Bayesian" in sheet()


def test_a_cover_and_a_formula_sheet_from_a_file():
    Path("formulas.md").write_text("# Gaussians\n$$\n\\sigma^2 > 0\n$$", "utf-8")
    write_quiz(BAYES + UPDATE, 'cover = true\nformula_sheet = "formulas.md"')
    build("", roster=ONE)
    cover, *rest = pages("students/007.pdf")
    assert "Signature" in cover and "Problem 1 2 Total Marks 8 8 16 Score" in cover
    assert "decimals" in cover and "To correct an answer" in cover and "1a" not in cover
    assert "Formula sheet Gaussians" in rest[-1]


@pytest.mark.parametrize(
    ("head", "problem", "message"),
    [
        ("formula_sheet = '$\\nosuch$'", "", "line 2, 'formula_sheet': "),
        ("formula_sheet = 'gone.md'", "", "gone.md"),
        ("room = 40", "", "must be a factor"),
        ("", 'room = "1 m"', "'room': must be a number"),
        ("", "room = { evidnce = 3 }", "'room': is for evidnce, but a paper asks"),
        ("", 'topics = "pca"', "'topics': is only for a family that draws from a bank"),
    ],
)
def test_a_bad_setting_is_refused_with_its_place(head, problem, message):
    write_quiz(BAYES + problem, head)
    assert message in build(status=1).stderr


def test_instructions_that_only_look_like_tex_are_printed_with_a_warning():
    write_quiz(BAYES, "instructions = 'Save to $\\docs$.'")
    assert "printed as it is typed" in build().stderr
    assert r"Save to \$\\docs\$." in sheet()


def test_room_follows_the_work_and_not_the_students_own_solution():
    from pencilml._quiz import BuiltQuiz, open_built

    write_quiz('[[problems]]\nfamily = "hmm-paths"')
    build()
    with open_built(Path("out"), print) as store:
        built = BuiltQuiz(Path("out"), store)
        views = [built.issued(sitting)["hmm-paths"].view for sitting in built.sittings]
    first, second = ({q.id: q.room for q in view.questions} for view in views)
    assert first == second
    assert first["total"] > 2 * first["path_probability"]


def test_room_can_be_set():
    write_quiz(BAYES + 'room = ["2 cm", 30, 0, "1in"]\n' + UPDATE, "room = 0")
    build("--format html")
    assert rooms("007") == [20, 30, 0, 25.4, 0, 0, 0, 0]


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_no_part_is_alone_and_no_page_is_half_empty(paper):
    families = ["hmm-paths", "pca", "backprop", "k-means", "em-step"]
    write_quiz("".join(f'[[problems]]\nfamily = "{f}"\n' for f in families), f'paper = "{paper}"')
    build("", roster=ONE)
    texts = pages("students/007.pdf")
    for page in json.loads(run("scan out --layout").stdout)["pages"]:
        labels = {box["label"] for box in page["boxes"]}
        assert len(labels) > 1 or "Problem" in texts[page["page"] - 1]
        assert all(box["rect"][1] > 170 for box in page["boxes"][-1:])


def test_paper_has_no_words_for_a_screen():
    families = ["bayes-rule", "mle-derive", "mle-bernoulli", "convexity", "viterbi", "hmm-paths"]
    write_quiz("".join(f'[[problems]]\nfamily = "{family}"\n' for family in families))
    build(roster=ONE)
    assert not re.search(r"`|\btype\b|\b[ws]1\b", sheet())
    assert "(type theta)" in " ".join(run("show convexity --seed 1").stdout.split())


def test_the_marking_key_has_a_page_for_each_version():
    write_quiz()
    build("--versions 2 --format pdf --format md", roster=ONE + "008,B\n009,C\n")
    first, second = pages("instructor/marking-key.pdf")
    assert "Paper v001" in first and "Paper v002" in second and "MARKING KEY" in second
    key = Path("out/instructor/marking-key.md").read_text("utf-8").split("Paper v002")[1]
    solved = Path("out/instructor/solutions/008.md").read_text("utf-8")
    assert re.findall(r"\)\* (.*)", key) == re.findall(r"\*\*Answer:\*\* (.*)", solved) != []


def test_a_build_warns_when_the_problems_take_too_long():
    write_quiz(BAYES + UPDATE, 'duration = "10 min"')
    assert re.search(r"'duration': the problems take about 1\d minutes, but 10 ", build().stderr)
    write_quiz(BAYES + 'parts = ["evidence"]\n' + UPDATE, "duration = 10")
    assert "minutes" not in build(out="other").stderr


def test_concepts_keep_to_their_topics():
    from pencilml._catalogue import INSTALLED
    from pencilml.templates.foundations.concepts import BANK

    drawn = INSTALLED.load("concepts").draw(1, topics=["pca", "hmm"]).givens["questions"]
    assert [BANK[name].topic for name in drawn] == ["hmm"] * 3 + ["pca"] * 3
    write_quiz('[[problems]]\nfamily = "concepts"\ntopics = "HMM"')
    build()
    assert (
        sum(question.text in sheet() for question in BANK.values() if question.topic != "hmm") == 0
    )
    write_quiz('[[problems]]\nfamily = "concepts"\ntopics = ["pca"]')
    assert "has changed its topics" in build(status=1).stderr
    write_quiz('[[problems]]\nfamily = "concepts"\ntopics = ["hmmm"]')
    assert "no topic 'hmmm'" in build(status=1).stderr
