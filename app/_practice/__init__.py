"""The practice core: all of the tutoring, and none of the display.

A front end makes one `Tutor(path)` (None for the usual history file) and shares it between its
threads. The tutor remembers nothing between calls. Each call reads and writes the history, so any
page can be served from a session's id or a problem's id alone, by any process. Calls return the
frozen objects of `views`, which hold no key or hint that the student has not been shown.

Start a session, or pick one up from `tutor.unfinished()`:

    tutor.start()                       # adaptive: weak and due topics first, without end
    tutor.start(["pca", "topic:hmm"])   # these families and topics; `progress().topics` lists them
    tutor.start_diagnostic()
    tutor.start_retry()                 # if `progress().to_retry`
    tutor.start_mock("midterm")         # one of `example_quizzes()`, or the Path of a quiz file

Every mode but "mock" goes part by part:

    problem = tutor.next_problem(session.id)    # the unfinished one, else a new one; None: the end
    part = problem.current                      # None once the problem is finished
    tutor.read_as(problem.id, part.id, typed)   # a preview: costs nothing, reveals nothing
    tutor.answer(problem.id, part.id, typed, part.step)    # the verdict is in `part.attempts[-1]`
    tutor.hint(problem.id, part.id)             # likewise `reveal` and `skip`
    tutor.leave(problem.id)                     # skips all the parts that are left
    tutor.move_on(problem.id)                   # leaves it among `tutor.open_problems()`

`answer`, `hint` and `leave` return the problem as it now stands, as `tutor.problem(id)` does. Each
is safe to repeat: put `part.step` in the form, and a second submit counts as the first. A
hint and then the solution also come by themselves after wrong tries, so simply show whatever
`part.hint` and `part.solution` hold.

A mock exam has all its problems at once, in `session.problems`, and every part open:

    tutor.save(problem.id, part.id, typed)      # False once the exam is over; see `part.draft`
    tutor.receive(answers)                      # from a browser's outbox, however late
    tutor.hand_in(session.id)                   # happens by itself at `session.deadline`

Afterwards each answered part has one attempt, and every part its score and solution.

`tutor.session(id)` sums up any session, `tutor.progress()` everything, and `tutor.export` and
`tutor.reset` serve the history as a whole.

Statements, prompts, hints, captions, feedback and solutions are Markdown, for `to_text` or
`to_html` of `render`. All other text is plain. An unknown id raises `NotFoundError`, a
history that cannot be used `HistoryError`, and any other fault of the user's `PencilMLError`,
their base. Every message is fit to show.

`terminal` is a whole front end built this way. For tests and benchmarks, tests/support/practice.py
has a problem's right and mistaken answers, a clock to move, and `fill_history`.
"""

from pencilml._practice.mock import example_quizzes
from pencilml._practice.tutor import Tutor
from pencilml._storage.history import HistoryError
from pencilml._storage.practice import NotFoundError

__all__ = ["HistoryError", "NotFoundError", "Tutor", "example_quizzes"]
