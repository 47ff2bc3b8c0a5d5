"""Run the class server under waitress."""

import gc
import logging
import re
import socket
import sys
from contextlib import suppress
from urllib.parse import urlsplit

from flask import Flask
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import WSGITask

from pencilml._grading.gradebook import Gradebook
from pencilml._host.announcing import announcing
from pencilml._host.host import Host
from pencilml._host.photos import MOST_PHOTO_BYTES
from pencilml._host.web.cores import on_one_core
from pencilml._serving.look import prose
from pencilml.generator.errors import PencilMLError
from pencilml.render import form
from pencilml.render.view import Question

THREADS = 16
"""Most of them wait for a clerk, so this is how many answers can share one trip to the disk."""
MOST_HEADER_BYTES = 65_536
MOST_BODY_BYTES = 2 * MOST_PHOTO_BYTES
"""Refused unread. Below it, the site can still explain its own limits."""
_CONNECTIONS = 450
"""Windows can watch 512 sockets, and other systems often allow 1,024 open files."""
_SWITCH_SECONDS = 0.001
"""A clerk lets go of the interpreter at each row, and must get it back soon."""
_YOUNG_OBJECTS = 20_000
"""More than a request makes, so that few requests are held up by the garbage collector."""
_SAMPLE = 10


class _LastTask(WSGITask):
    def build_response_header(self) -> bytes:
        """Waitress polls every open connection for each request, so none is left idle."""
        self.request.headers["CONNECTION"] = "close"  # type: ignore[attr-defined]
        return super().build_response_header()


class _Channel(HTTPChannel):
    task_class = _LastTask

    def writable(self) -> bool:
        """A request's own thread sends its reply. Waitress's loop would spin until it had."""
        is_being_served = self.requests and self.total_outbufs_len <= self.adj.outbuf_high_watermark
        return not is_being_served and super().writable()


def without_tokens(record: logging.LogRecord) -> bool:
    record.msg, record.args = re.sub(r"/link/\S+", "/link/...", record.getMessage()), ()
    return True


def warm_up(site: Flask, host: Host) -> None:
    """Import and compile now what would otherwise hold up the first students."""
    for name in site.jinja_env.list_templates():
        site.jinja_env.get_template(name)
    form.entry(Question("", "", "", "number", 0, (), {}), "", label="", prompt="")
    for quiz in host.quizzes.values():
        quiz.clerk.do(_rehearse)
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)


def _rehearse(book: Gradebook) -> None:
    papers = (book.issued(sitting) for sitting in book.sittings[:_SAMPLE])
    for issued in {own.family: own for paper in papers for own in paper.values()}.values():
        with suppress(PencilMLError):
            prose(issued.view.statement, issued.view.figures)
            _ = issued.has_its_steps


def run(site: Flask, host: Host, listener: socket.socket) -> None:
    """Until Ctrl-C."""
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("waitress").addFilter(without_tokens)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    sys.setswitchinterval(_SWITCH_SECONDS)
    server = create_server(
        on_one_core(site, host),
        sockets=[listener],
        threads=THREADS,
        connection_limit=_CONNECTIONS,
        backlog=2048,
        channel_timeout=20,
        cleanup_interval=5,
        asyncore_use_poll=True,
        url_prefix=urlsplit(host.url).path,
        url_scheme=urlsplit(host.url).scheme,
        max_request_header_size=MOST_HEADER_BYTES,
        max_request_body_size=MOST_BODY_BYTES,
        ident="PencilML",
    )
    server.channel_class = _Channel  # type: ignore[union-attr]
    with announcing(host):
        server.run()
