"""Let an instructor choose a quiz. Each choice is signed at once, so choosing needs no session."""

from typing import Any, NamedTuple

from pencilml._grading.gradebook import Gradebook
from pencilml._grading.marks import mark_students
from pencilml._lti.claims import DEEP_LINKING, LTI, key, line, table
from pencilml._lti.entering import enrol
from pencilml._lti.launches import Launch, RefusedError
from pencilml._lti.platforms import is_at
from pencilml._lti.tool import Tool

_CHOOSING_SECONDS = 1800


class Choice(NamedTuple):
    title: str
    quiz: str
    """Empty for the whole course."""
    points: float
    token: str


class Offer(NamedTuple):
    return_url: str
    choices: list[Choice]


def offer(tool: Tool, launch: Launch) -> Offer:
    if enrol(tool, launch)[2] != "staff":
        raise RefusedError("only staff can choose a quiz.")
    settings = table(launch.claims, DEEP_LINKING + "deep_linking_settings")
    if not is_at(launch.platform, url := key(settings, "deep_link_return_url")):
        raise RefusedError(
            f"the choice would go to '{line(url)}', which is not at the registered platform. "
            "If it is the platform's, register it again with another --site."
        )
    if "ltiResourceLink" not in str(settings.get("accept_types")):
        raise RefusedError("the platform takes no activity here. Add an assignment or a tool.")
    reply = {
        "iss": launch.platform.client_id,
        "aud": launch.platform.issuer,
        "nonce": launch.claims["nonce"],
        LTI + "deployment_id": launch.deployment,
        LTI + "message_type": "LtiDeepLinkingResponse",
        LTI + "version": "1.3.0",
        **({DEEP_LINKING + "data": settings["data"]} if "data" in settings else {}),
    }

    def choice(title: str, quiz: str, points: float) -> Choice:
        item: dict[str, Any] = {
            "type": "ltiResourceLink",
            "title": title,
            "url": tool.addresses["launch"],
            "window": {"targetName": "_blank"},
        }
        if quiz:
            item["custom"] = {"quiz": quiz}
        if points:
            item["lineItem"] = {"scoreMaximum": points, "label": title, "resourceId": quiz}
        items = {DEEP_LINKING + "content_items": [item]}
        return Choice(title, quiz, points, tool.key.sign(reply | items, _CHOOSING_SECONDS))

    quizzes = [choice(q.title, q.name, q.clerk.do(_points)) for q in tool.host.quizzes.values()]
    return Offer(url, [*quizzes, choice(tool.host.title, "", 0)])


def _points(book: Gradebook) -> float:
    """Of one paper. Each grade comes with its own maximum, and the platform scales it."""
    return next((marked.grade.max for marked in mark_students(book, book.sittings[:1])), 0)
