"""Mail, against a server on this machine."""

import os
import socket
from email import message_from_bytes, policy
from pathlib import Path

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from pencilml._mail import server as mail_server
from support.commands import examples_in_help, run
from support.terms import FRUIT

ROSTER = """id,name,email
1,"Søn, A <x>",a@example.org
2,Sample B,b@example.org
3,Sample C,c@example.org
"""


class Mailbox:
    def __init__(self):
        self.messages, self.refuses, self.at_data = [], (), {}

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refuses:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        (address,) = envelope.rcpt_tos
        trouble = self.at_data.pop(address, None)
        if trouble == "busy":
            return "451 Try later"
        self.messages.append((address, message_from_bytes(envelope.content, policy=policy.default)))
        if trouble == "hang up":
            server.transport.abort()
        return "250 OK"

    @property
    def receivers(self):
        return "".join(address[0] for address, _ in self.messages)


@pytest.fixture
def mailbox(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    build(ROSTER)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def check(server, session, envelope, mechanism, login):
        return AuthResult(success=login.password == b"sample-password", handled=False)

    box = Mailbox()
    controller = Controller(
        box, hostname="127.0.0.1", port=port, authenticator=check, auth_require_tls=False
    )
    controller.start()
    monkeypatch.setenv("PENCILML_SMTP", f"127.0.0.1:{port}")
    yield box
    controller.stop()


def build(roster):
    Path("quiz.toml").write_text(FRUIT)
    Path("roster.csv").write_text(roster, "utf-8")
    run("build quiz.toml --roster roster.csv --out midterm --format html")


def send(options="sheet", status=0):
    return run(f"send midterm --from course@example.org {options}", status=status)


def test_each_student_gets_their_own_sheet_once(mailbox):
    for example in examples_in_help("send"):
        assert "b@example.org" in run(example).stdout
    assert (mailbox.receivers, list(Path().rglob("mail.sqlite"))) == ("", [])
    send()
    for (_, message), id in zip(mailbox.messages, "123", strict=True):
        (attached,) = message.iter_attachments()
        assert attached.get_content() == Path(f"midterm/students/{id}.html").read_text("utf-8")
    assert mailbox.messages[0][1]["To"].addresses[0].display_name == "Søn, A <x>"
    assert "Sent before: 3" in send().stderr
    send("sheet --again --to B@example.org")
    assert mailbox.receivers == "abcb"


def test_only_feedback_that_changed_is_sent_again(mailbox):
    assert "pencilml grade" in send("feedback", status=1).stderr
    Path("answers.csv").write_text("id,1a\n1,0.45\n2,0.9")
    run("grade midterm answers.csv")
    assert "no feedback for Sample C" in send("feedback").stderr
    run("override midterm 2 1a 1 --reason Close.")
    send("feedback")
    assert mailbox.receivers == "abb"


def test_a_run_that_stops_is_resumed(mailbox):
    mailbox.refuses, mailbox.at_data = ["a@example.org"], {"c@example.org": "busy"}
    assert "451 Try later" in send(status=1).stderr
    mailbox.refuses = []
    send()
    assert mailbox.receivers == "bac"


def test_a_letter_in_doubt_is_not_sent_twice_unasked(mailbox):
    mailbox.at_data = {"b@example.org": "hang up"}
    send(status=1)
    assert "--again --to 2" in send().stderr
    assert mailbox.receivers == "abc"


def test_nothing_goes_to_an_address_that_two_students_have(mailbox):
    build(ROSTER.replace("b@", "a@") + "4,Sample D,n/a\n")
    assert send().stderr.count("gets nothing") == 3
    assert mailbox.receivers == "c"


def test_the_password_is_used_and_not_kept(mailbox, monkeypatch):
    monkeypatch.setenv("PENCILML_SMTP_PASSWORD", "wrong")
    assert "did not accept" in send("sheet --user staff", status=1).stderr
    monkeypatch.setenv("PENCILML_SMTP_PASSWORD", "sample-password")
    send("sheet --user staff")
    assert mailbox.receivers == "abc"
    assert not any(b"sample-password" in p.read_bytes() for p in Path().rglob("*.*"))


def test_another_machine_must_offer_encryption(mailbox, monkeypatch):
    monkeypatch.setattr(mail_server, "_THIS_MACHINE", ())
    assert "offers no encryption" in send(status=1).stderr
    assert mailbox.receivers == ""


def test_links_are_the_ones_that_are_printed_and_a_revoked_one_is_sent_anew(mailbox):
    url = "--url https://example.edu/ml"
    assert "--url" in send("link", status=2).stderr
    send(f"link {url}")
    links = [row.split(",")[-1] for row in run(f"links midterm {url}").stdout.splitlines()[1:]]
    assert [message.get_content().split()[-1] for _, message in mailbox.messages] == links
    run("links midterm --revoke 2")
    send(f"link {url}")
    assert mailbox.receivers == "abcb"


def test_nothing_is_sent_past_a_limit(mailbox):
    for option in ("--subject", "--user", "--from", "--smtp"):
        assert "300 characters" in send(f"sheet {option} {'x' * 301}", 2).stderr
    Path("words.txt").write_text("x" * 100_001)
    assert "100,000 bytes" in send("sheet --message words.txt", 1).stderr
    os.truncate("midterm/students/3.html", 25_000_001)
    assert "25,000,000 bytes" in send(status=1).stderr
    assert mailbox.receivers == ""
