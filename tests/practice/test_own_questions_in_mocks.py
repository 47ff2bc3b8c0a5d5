from pencilml._practice import Tutor
from pencilml._practice.terminal.console import Console
from pencilml._practice.terminal.exam import results
from pencilml.render.form import fields
from support.own import OWN, SECRETS, letters
from support.terms import RIGHT


def test_choices_are_scored_and_writing_is_shown_beside_its_model_answer(tmp_path, capsys):
    (tmp_path / "quiz.toml").write_text(OWN, "utf-8")
    tutor = Tutor(tmp_path / "history.sqlite")
    session = tutor.start_mock(tmp_path / "quiz.toml", seed=1)
    problems = [tutor.problem(line.id) for line in session.problems]
    assert session.max == 9 and not [word for word in SECRETS if word in repr(problems)]
    fruit, proof, variance, _ = problems
    assert [part.letter for part in (*fruit.parts, *proof.parts)] == [*"abcw", ""]
    for part, typed in zip(fruit.parts, [*RIGHT, "By the rule."], strict=True):
        tutor.save(fruit.id, part.id, typed)
    essay = "It curves up. " * 300
    tutor.save(proof.id, "answer", essay)
    assert tutor.read_as(proof.id, "answer", essay).read_as == "900 words"
    (part,) = variance.parts
    ticked = sorted(
        letters(part.prompt + "\n", "More data", "Bagging", "A deeper tree").split(", ")
    )
    typed = fields.to_answer(part, ticked)
    tutor.save(variance.id, "answer", typed)
    assert (
        fields.to_fields(part, typed, tutor.read_as(variance.id, "answer", typed).read_as) == ticked
    )
    session = tutor.hand_in(session.id)
    assert [line.score for line in session.problems] == [6, 0, 1, 0]
    assert tutor.problem(proof.id).parts[0].draft == essay
    assert tutor.progress().parts == 4
    results(tutor, Console(), session, worked=False)
    printed = capsys.readouterr().out
    assert "2: not scored" in printed and all(word in printed for word in SECRETS)
