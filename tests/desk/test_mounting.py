"""The desk in another site, which says which quiz it is and who is marking."""

import re
from pathlib import Path

import pytest
from flask import Flask, abort

from pencilml._desk import Visit, mount
from pencilml._grading.confirming import StaleError
from pencilml._grading.requests import answer_request, file_request
from pencilml.generator.errors import PencilMLError
from support.scanned import gradebook, graded


def test_every_address_stays_under_the_hosts_prefix():
    def host(quiz):
        return Visit(Path(quiz), "Assistant", False) if quiz == "out" else abort(403, "Not yours.")

    site = Flask(__name__)
    site.secret_key = "for this test"
    mount(site, host, "/quizzes/<quiz>/desk")
    client = site.test_client()
    page = client.get("/quizzes/out/desk/requests").text
    for address in re.findall(r'(?:href|action|src)="([^"]*)', page):
        assert address.startswith(("/quizzes/out/desk/", "/look/", "/desk-files/"))
    assert "Not yours." in client.get("/quizzes/other/desk/").text
    form = {"student": "007", "label": "1b", "text": "<b>Look</b>"}
    assert client.post("/quizzes/out/desk/requests", data=form).status_code == 403
    form["csrf_token"] = re.search(r'data-token="(.+?)"', page)[1]
    reply = client.post("/quizzes/out/desk/requests", data=form).json
    assert "&lt;b&gt;Look" in client.get(reply["next"]).text


def test_a_request_is_on_the_review_list_until_it_has_a_reply():
    def listed():
        return [(i["student"], i["label"]) for i in graded()[1] if i["kind"] == "regrade-request"]

    with gradebook() as book:
        sitting = book.store.sittings.find("007")
        number = file_request(book, sitting, "1B", "I rounded.", "007")
        assert file_request(book, sitting, "1b", "I rounded. ", "007") == number
        for label, text in [
            ("1b", "Again."),
            ("9z", "No such part."),
            ("1a", " "),
            ("1a", "x" * 2001),
        ]:
            with pytest.raises(PencilMLError):
                file_request(book, sitting, label, text, "007")
        assert listed() == [("007", "1b")]
        answer_request(book, number, "The mark stands.", "", "Assistant")
        with pytest.raises(StaleError, match="Assistant"):
            answer_request(book, number, "Granted.", "", "Another")
        assert listed() == []
        assert book.store.requests.of(sitting.number)[0].reply == "The mark stands."
