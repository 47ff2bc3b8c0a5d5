"""Keep the threads that serve students on one core, where the system allows it.

Only one of them runs Python at a time anyway, and passing the interpreter from core to core wastes
up to a fifth of its time.
"""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from pencilml._host.host import Host


def on_one_core(site: WSGIApplication, host: Host) -> WSGIApplication:
    """Call it from the thread that will serve, before that starts any others."""
    if sys.platform != "linux":
        return site
    every = os.sched_getaffinity(0)
    own = {sorted(every)[os.getpid() % len(every)]}  # Other courses may be hosted here too.

    def keep_to(cores: set[int]) -> None:
        with suppress(OSError):  # A container may forbid it, or have lost that core.
            os.sched_setaffinity(0, cores)

    def answer(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        # The desk starts processes, and a photo is shrunk outside the interpreter.
        path = environ["PATH_INFO"]
        keep_to(every if path.startswith("/staff") or path.endswith("/photos") else own)
        return site(environ, start)

    for quiz in host.quizzes.values():
        quiz.clerk.do(lambda _: keep_to(own))
    keep_to(own)
    return answer
