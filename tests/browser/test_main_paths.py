"""In every browser, by keyboard alone."""

from selenium.webdriver import Keys

from support.practice import keys, mistakes


def test_a_lesson(any_student, site):
    student, tutor, problem = any_student, site.tutor, site.lesson()
    right, wrong = keys(tutor, problem), mistakes(tutor, problem)["evidence"][0]
    student.opens(site.url())
    student.presses("Continue: Bayes' rule from a table")
    student.sees("3 tries left")
    student.types(wrong.answer, Keys.ENTER)
    student.sees(wrong.feedback)
    student.types(Keys.BACKSPACE * len(wrong.answer), right["evidence"])
    student.sees("Read as ")
    student.presses("Hint")
    student.sees(tutor._state(problem).parts["evidence"].question.hint[:12])
    student.types(Keys.ENTER)  # What was typed before the hint is still there.
    student.sees("✓ Correct")
    assert student.run("return document.fonts.ready.then(f => [...f][0].status)") == "loaded"
    student.pastes(right["posteriors"])
    student.sees("Read as [")
    student.types(Keys.ENTER)
    student.sees("Choose one")
    choices = list(tutor.problem(problem).current.options)
    student.types(Keys.SPACE, Keys.RIGHT * choices.index(right["decision"]), Keys.ENTER)
    student.sees("Type a number")
    student.types([*right.values()][-1], Keys.ENTER)
    student.sees("Next problem")
    assert {part.state for part in tutor.problem(problem).parts} == {"solved"}
    student.types(Keys.ENTER)
    student.sees("Problem 2")
    student.browser.back()
    student.sees("Next problem")


def test_a_mock_exam_through_a_lost_connection(any_student, site):
    student, tutor = any_student, site.tutor
    student.opens(site.url())
    student.presses("Start")
    student.sees("Problem 1 of 2")
    first = student.problem
    student.types("0.45", Keys.ENTER)
    student.sees("Saved. Read as 0.45")
    site.close()
    student.types("2/3", Keys.ENTER, "1/3", Keys.ENTER, Keys.SPACE, Keys.DOWN, Keys.ENTER)
    student.types(Keys.ENTER)
    student.sees("Not saved yet: 1b, 1c. It is all kept in this browser")
    student.opens("about:blank")
    site.start()
    student.opens(site.url(f"problems/{first}"))
    student.sees("Saved. Read as [0.666667, 0.333333]")
    assert student.boxes == ["0.45", "2/3", "1/3", "w1"]
    student.presses("Save and go on")
    student.sees("Problem 2 of 2")
    student.run("document.querySelector('select').focus()")
    student.types(Keys.RIGHT, Keys.DOWN)
    student.sees("Saved. Choose every step.")
    assert student.run("return document.activeElement.selectedIndex") == 1
    student.presses("Save and review")
    student.sees("Check your answers")
    student.presses("Hand in and see my marks")
    student.sees("no answer that can be read: 2a, 2b")
    assert not tutor.problem(first).finished
    student.presses("Hand in anyway")
    student.sees("Results")
    assert "time ran out" not in student.text
    assert tutor.problem(first).score == tutor.problem(first).max
