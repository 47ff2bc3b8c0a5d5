import os
import signal
import subprocess
import sys
from select import select

import pytest

from pencilml import generate
from pencilml._catalogue import INSTALLED
from pencilml._practice import Tutor
from pencilml._practice.terminal.console import Console, command_in
from support.commands import run
from support.practice import keys, mistakes


def in_order(output, *pieces):
    rest = " ".join(output.split())
    for piece in pieces:
        _, found, rest = rest.partition(piece)
        assert found, f"{piece!r} is missing or out of order in:\n{output}"


def session(command, *lines):
    return run(command, stdin="".join(f"{line}\n" for line in lines)).stdout


def test_a_whole_session(quiz):
    evidence, _, decision, _ = generate("bayes-rule", seed=1).to_dict(solution=True)["parts"]
    wrong = evidence["mistakes"][0]
    typed = [wrong["answer"], "no idea", "help", "HINT", evidence["key"], "solution"]
    output = session("practice bayes-rule --seed 1", *typed, decision["key"], "skip", "quit")
    in_order(
        output,
        *("Problem 1:", "(a)>", "Incorrect", wrong["feedback"], "2 tries left"),
        *("Cannot be read", "cost no try", "a nudge", "Hint:", "Correct", "(b)>", "Answer:"),
        *("(c)>", "Correct", "Score:", "Problem 2:", "You solved 2 of 4 parts, 1 unaided."),
    )
    assert "\x1b" not in output
    assert max(map(len, output.splitlines())) <= 80

    output = session(f"practice --mock {quiz}", "0.6", "hint", "1/", "", "w3")
    in_order(output, "Sample quiz", "20 min", "Saved", "Not in an exam", "cannot be read", "3 of")
    assert not any(word in output for word in ("Correct", "Incorrect", "Answer:"))
    typed = ["go 1b", "0.13 0.17 0.7", "", "0.3", "next", "back", "review", "submit"]
    in_order(
        session("practice", *typed),
        *("1d>", "Your answer so far: 1/", "Problem 2 of 2", "1b: 0.13 0.17 0.7", "1a: 0/4"),
        *("without weighting", "1c: 2/2", "Follow-through", "left blank", "Sample quiz: 4/20"),
    )
    in_order(session("progress --last-mock"), "(a)", "1a: 0/4", "Solution", "Answer:")
    in_order(session("progress"), "Probability", "weak", "2 times", "4/20", "practice --retry")


@pytest.fixture
def at_a_keyboard(monkeypatch):
    class Keyboard(Console):
        def __init__(self):
            super().__init__()
            self.is_interactive = True

    monkeypatch.setattr("pencilml._practice.terminal.console.Console", Keyboard)


@pytest.mark.parametrize(
    ("reply", "is_handed_in"),
    [
        (["y"], True),
        ([" YES "], True),
        (["n"], False),
        ([""], False),
        (["1/2"], False),
        ([], False),
    ],
)
def test_a_hand_in_with_blanks_needs_a_yes(at_a_keyboard, quiz, reply, is_handed_in):
    output = session(f"practice --mock {quiz}", "0.185", "next", "1/", "submit", *reply)
    in_order(output, "have no answer that can be read: 1b, 1c, 1d, 2a", "Hand in anyway? [y/N]")
    assert ("1a: 4/4" in output) == is_handed_in
    assert len(Tutor().progress().mocks) == is_handed_in
    assert [part.draft for part in Tutor().problem(1).parts] == ["0.185", "", "", ""]
    assert Tutor().problem(2).parts[0].draft == "1/"


def test_a_hand_in_without_blanks_is_not_questioned(at_a_keyboard, quiz):
    tutor = Tutor()
    for line in tutor.start_mock(quiz).problems:
        for part, key in keys(tutor, line.id).items():
            tutor.save(line.id, part, key)
    output = session("practice", "submit")
    assert "Sample quiz: 20/20" in output
    assert "anyway" not in output


def test_the_end_of_input_loses_nothing():
    in_order(session("practice bayes-rule --seed 1", "17", "hint"), "Everything is saved")
    in_order(
        session("practice bayes-rule", "18"), "Picking up", "read as 17", "Hint:", "1 try left"
    )
    assert "Picking up" not in session("practice hmm")


def test_without_a_name_it_finishes_the_open_problem_and_then_chooses():
    session("practice bayes-rule")
    in_order(session("practice", "next"), "bayes-rule", "You have not tried this topic yet.")


def test_the_diagnostic_ends_with_advice():
    output = session("practice --diagnostic probability hmm", "next", "next")
    in_order(output, "1 of 2", "2 of 2", "✗ Probability", "pencilml practice probability hmm")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("bayes-rul", 2, "Did you mean 'bayes-rule'?"),
        ("--retry --diagnostic", 2, "only one"),
        ("--minutes 5", 2, "--mock"),
        ("pca --mock midterm", 2, "name no others"),
        ("--mock midtrem", 1, "Did you mean 'midterm'?"),
        ("--mock missing.toml", 1, "cannot read"),
        ("--retry", 1, "no mistakes"),
    ],
)
def test_wrong_usage(arguments, status, message):
    assert message in run(f"practice {arguments}", status=status).stderr


def test_a_label_is_an_answer_even_if_it_spells_a_command():
    class Part:
        kind, options = "choice", {"Skip": ""}

    assert (command_in("skip", Part), command_in(":skip", Part)) == ("", "skip")


def test_no_color(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b" in Console().styled("text", fg="red")
    monkeypatch.setenv("NO_COLOR", "1")
    assert Console().styled("text", fg="red") == "text"


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_at_a_real_terminal_a_matrix_goes_in_by_rows_and_ctrl_c_is_calm():
    def heed_ctrl_c():
        """A shell's background jobs inherit its being ignored."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "pencilml", "practice", "pca", "--seed", "1"]
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    process = subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment, preexec_fn=heed_ctrl_c
    )
    os.close(theirs)

    def read_until(text):
        seen = b""
        while text.encode() not in seen:
            assert select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 4096)
        return seen.decode(errors="replace")

    try:
        assert "\x1b[36m" in read_until("(a)> ")
        for typed, awaited in (("skip", "(b)> "), ("71 72", "… "), ("73 74", "Try again")):
            os.write(ours, f"{typed}\n".encode())
            output = read_until(awaited)
        assert "read as [[71, 72], [73, 74]]" in output
        process.send_signal(signal.SIGINT)
        os.write(ours, b"\n")  # Readline misses a signal that comes just before it waits.
        read_until("Everything is saved")
        assert process.wait(30) == 0
    finally:
        process.kill()
        os.close(ours)


def test_an_own_family_still_names_mistakes_when_resumed(tmp_path):
    ours = INSTALLED.find("bayes-rule")
    code = f"from pencilml.templates.probability.{ours.code.stem} import family"
    (tmp_path / "clinic.py").write_text(code)
    (tmp_path / "clinic.md.j2").write_bytes(ours.template.read_bytes())
    quiz = tmp_path / "own.toml"
    quiz.write_text('families = "."\n[[problems]]\nfamily = "clinic"')
    session(f"practice --mock {quiz}")
    tutor = Tutor()
    wrong = mistakes(tutor, tutor.unfinished()[0].problems[0].id)["evidence"][0]
    in_order(session("practice", wrong.answer, "submit"), wrong.feedback)


def test_closed_input_is_the_end_of_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(EOFError):
        Console().read("> ")


def test_a_running_mock_says_that_it_keeps_its_time():
    assert "still running" not in run("practice --mock clustering --minutes 30", stdin="").stdout
    assert "still running" in run("practice --mock clustering --minutes 5", stdin="").stdout
