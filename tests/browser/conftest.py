"""One server and one of each browser serve all of these tests."""

import itertools
import time
from contextlib import ExitStack, closing
from threading import Event, Thread

import pytest
from werkzeug.exceptions import NotFound, ServiceUnavailable
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.serving import WSGIRequestHandler, make_server

from pencilml._practice import Tutor
from pencilml._web import create_site
from support import browsers
from support.practice import without_waiting_for_the_disk

QUIZ = """title = "Short mock"
duration = 20
[[problems]]
family = "bayes-rule"
parts = ["evidence", "posteriors", "decision"]
[problems.givens]
priors = [0.4, 0.6]
table = [["3/4", "1/4"], ["1/4", "3/4"]]
observed = 1
[[problems]]
family = "hmm-paths"
"""


class Quiet(WSGIRequestHandler):
    def log(self, *arguments):
        pass


class Site:
    """Each test has a path prefix of its own, and so its own storage in the browser."""

    def __init__(self, folder):
        self.quiz = folder / "quiz.toml"
        self.quiz.write_text(QUIZ)
        self.app = create_site(Tutor(folder / "unused.sqlite"), [self.quiz])
        self.port, self.server, self.numbers, self.may_answer = 0, None, itertools.count(), Event()

    def begin(self, history):
        self.prefix, self.seconds_ahead = f"/course/{next(self.numbers)}", 0
        self.tutor = Tutor(history, lambda: time.time() + self.seconds_ahead)
        self.app.extensions["pencilml"] = self.app.extensions["pencilml"]._replace(tutor=self.tutor)
        self.may_answer.set()
        if not self.server:
            self.start()

    def start(self):
        self.server = make_server("127.0.0.1", self.port, self, True, request_handler=Quiet)
        self.port = self.server.port
        Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        if server := self.server:
            self.server = None
            server.shutdown()
            server.socket.close()

    def __call__(self, *request):
        self.may_answer.wait(20)
        # A browser opens connections ahead of need, and those outlive the listening socket.
        app = self.app if self.server else ServiceUnavailable()
        return DispatcherMiddleware(NotFound(), {self.prefix: app})(*request)

    def url(self, path=""):
        return f"http://127.0.0.1:{self.port}{self.prefix}/{path}"

    def lesson(self, family="bayes-rule"):
        return self.tutor.next_problem(self.tutor.start([family], level="standard", seed=7).id).id


@pytest.fixture(scope="package")
def shared_site(tmp_path_factory):
    with closing(Site(tmp_path_factory.mktemp("site"))) as site:
        yield site


@pytest.fixture
def site(shared_site, tmp_path):
    shared_site.begin(tmp_path / "history.sqlite")
    with without_waiting_for_the_disk():
        yield shared_site


@pytest.fixture(scope="package")
def browser_named(tmp_path_factory):
    with ExitStack() as stack:
        running = {}

        def named(name):
            if name not in running:
                launch = getattr(browsers, name)(tmp_path_factory.mktemp(name))
                running[name] = stack.enter_context(launch)
            return running[name]

        yield named


@pytest.fixture
def student(browser_named):
    return browsers.Student(browser_named("chromium"))


@pytest.fixture(params=["chromium", "firefox", "webkit"])
def any_student(request, browser_named):
    return browsers.Student(browser_named(request.param))
