import re
import subprocess
import tomllib
from collections import Counter
from importlib.resources import files
from itertools import chain

import pytest

import pencilml
from pencilml.render import Paper, PaperProblem, render
from pencilml.templates import TOPICS
from support.families import assert_refused, drawn
from support.programs import need

FAMILY = "concepts"
FILES = {t: files("pencilml.templates") / t.replace("-", "_") / "concepts.toml" for t in TOPICS}
SOURCE = {t: tomllib.loads(file.read_text("utf-8")) for t, file in FILES.items() if file.is_file()}
ENTRIES = {name: entry for questions in SOURCE.values() for name, entry in questions.items()}
TOPIC_OF = {name: topic for topic, questions in SOURCE.items() for name in questions}
UNTRUE = [
    r"parametric densit\w+ (is|are) unimodal",
    r"convex function has (exactly )?(one|a single|a unique) minimum",
    r"density (is at most|never exceeds|cannot exceed) 1",
    r"large(r|st) posterior is the true class",
    r"SVD is (much )?faster",
]


def problem_of(names):
    orders = [[1, 2, 3, 4, 5]] * len(names)
    return pencilml.generate(FAMILY, givens={"questions": names, "orders": orders})


def printed_options(prompt):
    return {text: letter for letter, text in re.findall(r"- \*\*(\w)\.\*\* (.*)", prompt)}


def test_each_question_has_its_own_id_and_five_reasoned_options():
    assert len(ENTRIES) == sum(map(len, SOURCE.values())) >= 200
    assert len(SOURCE) >= 15
    assert min(map(len, SOURCE.values())) >= 6
    for name, entry in ENTRIES.items():
        texts, reasons = zip(entry["right"], *entry["wrong"], strict=True)
        assert len(set(texts)) == len(set(reasons)) == 5, name
        assert not re.search(r"[$*_\\]", "".join(reasons)), name


@pytest.mark.parametrize("claim", UNTRUE)
def test_an_untrue_claim_appears_only_as_a_wrong_option(claim):
    wrong = [option for entry in ENTRIES.values() for option in entry["wrong"]]
    asserted = [text for entry in ENTRIES.values() for text in (entry["ask"], *entry["right"])]
    asserted += [reason for _, reason in wrong]
    assert any(re.search(claim, text, re.IGNORECASE) for text, _ in wrong)
    assert not any(re.search(claim, text, re.IGNORECASE) for text in asserted)


@pytest.mark.parametrize("pick", [max, min])
def test_the_length_of_an_option_says_little(pick):
    score = 0
    for entry in ENTRIES.values():
        lengths = [len(text) for text, _ in (entry["right"], *entry["wrong"])]
        score += (lengths[0] == pick(lengths)) / lengths.count(pick(lengths))
    assert 2 / 15 < score / len(ENTRIES) < 4 / 15


def test_each_printed_option_is_marked_as_the_bank_says_with_its_own_reason():
    for seed in range(10):
        problem = drawn(FAMILY, "standard", seed)
        entries = [ENTRIES[name] for name in problem.givens["questions"]]
        for k in range(5):
            chosen = [(entry["right"], *entry["wrong"])[k] for entry in entries]
            answers = {
                question.id: printed_options(question.prompt)[text]
                for question, (text, _) in zip(problem.view.questions, chosen, strict=True)
            }
            marks = [(part.score, part.feedback) for part in problem.mark(answers).parts]
            assert marks == [(0, reason) if k else (1, "") for _, reason in chosen]


def test_one_wrong_letter_repeated_never_follows_through():
    problem = problem_of(list(ENTRIES)[:20])
    parts = problem.mark({key.id: "a" for key in problem.keys}).parts
    assert [part.score for part in parts] == [key.texts == ("A",) for key in problem.keys]


def test_draws_spread_over_topics_and_letters():
    problems = [drawn(FAMILY, "standard", seed) for seed in range(40)]
    for problem in problems:
        assert len({TOPIC_OF[name] for name in problem.givens["questions"]}) == 6
    letters = Counter(key.texts[0] for problem in problems for key in problem.keys)
    assert min(letters[letter] for letter in "ABCDE") > letters.total() * 2 / 15


def test_the_solution_gives_every_reason():
    names = list(ENTRIES)[::10]
    for name, part in zip(names, problem_of(names).solution.parts, strict=True):
        entry = ENTRIES[name]
        assert f"is right.** {entry['right'][1]}" in part.working
        assert all(f"is wrong.** {reason}" in part.working for _, reason in entry["wrong"])


def test_every_question_with_more_than_plain_words_compiles(tmp_path):
    special = re.compile(r"[^A-Za-z0-9 .,:;?'()/-]")
    texts = {name: chain(e["ask"], *e["right"], *chain(*e["wrong"])) for name, e in ENTRIES.items()}
    problem = problem_of([name for name, text in texts.items() if special.search("".join(text))])
    paper = Paper("Bank", problems=(PaperProblem(problem.view, problem.solution),))
    assert render(paper, "pdf").content.startswith(b"%PDF")
    (tmp_path / "bank.tex").write_bytes(render(paper, "tex").content)
    command = [need("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "bank.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("givens", "field"),
    [
        ({"questions": ["no-such-question"]}, "questions"),
        ({"questions": ["iid", "IID"]}, "questions"),
        ({"questions": ["iid"], "orders": [[1, 2, 3, 3]]}, "orders"),
        ({"questions": ["iid"], "orders": [[1, 2, 3, 5]]}, "orders"),
        ({"questions": ["iid"], "orders": [[1, 2, 3, 4]] * 2}, "orders"),
    ],
)
def test_bad_givens_name_their_field(givens, field):
    assert_refused(FAMILY, givens, field)


def test_an_unknown_id_does_not_list_the_whole_bank():
    with pytest.raises(ValueError, match=f"There are {len(ENTRIES)} to choose from") as refusal:
        pencilml.generate(FAMILY, givens={"questions": ["zzzz"]})
    assert len(str(refusal.value)) < 200


@pytest.mark.parametrize("size", [4, 5])
def test_every_letter_is_a_named_mistake_where_it_is_wrong(size):
    # Sorted, the options are Classification, Clustering, (Dimensionality reduction,) Regression, …
    right, named = size - 1, set()
    for order in ([*range(1, size + 1)], [*range(size, 0, -1)]):
        problem = pencilml.generate(
            FAMILY, givens={"questions": ["task-rainfall"], "orders": [order]}
        )
        for letter, position in zip("abcde", order, strict=False):
            (mark,) = problem.mark({"question_1": letter}).parts
            assert mark.mistake == (None if position == right else f"option-{letter}")
            assert mark.score == (position == right)
            named.add(mark.mistake)
    assert len(named - {None}) == size
