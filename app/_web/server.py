"""Run the site under waitress, for this machine alone."""

import gc
import logging
import socket
from contextlib import suppress

import waitress
from flask import Flask

from pencilml._catalogue import Catalogue
from pencilml._web.display import prose
from pencilml._web.guards import MOST_BYTES
from pencilml.generator.errors import PencilMLError

LOOPBACK = "127.0.0.1"


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise PencilMLError(
            f"cannot use port {port}: {cause}. If PencilML is already running, open "
            f"http://{LOOPBACK}:{port}/ in your browser. Otherwise choose a port with --port N."
        ) from None


def warm_up(site: Flask, catalogue: Catalogue) -> None:
    """Import and compile now what would otherwise hold up the first use of each family."""
    for page in site.jinja_env.list_templates():
        site.jinja_env.get_template(page)
    for family in catalogue.index():
        with suppress(PencilMLError):  # A faulty family explains itself when it is asked for.
            problem = catalogue.load(family).draw(0, "standard")
            prose(problem.view.statement, problem.view.figures)
            problem.mark({key.id: key.texts[0] for key in problem.keys})
    gc.freeze()  # A full collection over all of that is a pause that a student would notice.


def run(site: Flask, listener: socket.socket) -> None:
    """Until Ctrl-C. One worker takes requests in turn."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # Between the two limits the site can still explain its refusal.
    waitress.serve(site, sockets=[listener], threads=1, max_request_body_size=4 * MOST_BYTES)
