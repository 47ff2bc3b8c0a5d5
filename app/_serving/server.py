"""Run a site under waitress, by default for this machine alone."""

import logging
import socket
import sys
import webbrowser
from ipaddress import ip_address
from threading import Thread

import waitress
from flask import Flask

from pencilml.generator.errors import PencilMLError

LOOPBACK = "127.0.0.1"


def listen(port: int, host: str = LOOPBACK) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        if host != LOOPBACK:
            raise PencilMLError(
                f"cannot use port {port} of {host}: {cause}. Give --host an address of this "
                "computer, or choose a port with --port N."
            ) from None
        raise PencilMLError(
            f"cannot use port {port}: {cause}. If PencilML is already running, open "
            f"http://{LOOPBACK}:{port}/ in your browser. Otherwise choose a port with --port N."
        ) from None


def is_loopback(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def open_browser(address: str, is_wanted: bool | None) -> None:
    """None opens it only for someone at a terminal."""
    if sys.stdin.isatty() and sys.stdout.isatty() if is_wanted is None else is_wanted:
        # Some browsers do not return until their page has loaded.
        Thread(target=webbrowser.open, args=[address], daemon=True).start()


def run(site: Flask, listener: socket.socket, threads: int = 1, largest_upload: int = 0) -> None:
    """Until Ctrl-C. `largest_upload` is for a route that takes more than the site's usual limit."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # Between the two limits the site can still explain its refusal.
    most = 4 * max(site.config["MAX_CONTENT_LENGTH"], largest_upload)
    waitress.serve(site, sockets=[listener], threads=threads, max_request_body_size=most)
