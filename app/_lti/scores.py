"""Send released grades to a platform's gradebook, from a stored queue.

The queue says only whose grade may have changed. The grade is looked up as it is sent, so one that
was held back meanwhile never leaves.
"""

import json
from datetime import UTC, datetime
from urllib.parse import urlsplit

from pencilml._host.announcing import released_grade
from pencilml._host.standing import ReleasedGrade
from pencilml._lti.calls import PlatformError, Reply, UnavailableError
from pencilml._lti.services import Services
from pencilml._lti.tool import Tool
from pencilml._storage.lti import Link, Score

MOST_TRIES = 30
FIRST_WAIT_SECONDS = 30
LONGEST_WAIT_SECONDS = 3600
_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
_HEADERS = {"Content-Type": "application/vnd.ims.lis.v1.score+json"}


class _StaleError(PlatformError):
    """The platform's grade bears a later time. Ours will be later soon."""


def send_due(tool: Tool, services: Services, link: Link) -> None:
    """Raises `UnavailableError` when the others had better wait too."""
    queue, now = tool.store.scores, tool.host.clock()
    queue.fill(link, now)
    for score in queue.due(link, now):
        member, quiz = tool.store.members.numbered(score.member), tool.host.quizzes[link.quiz]
        found = released_grade(tool.host, quiz, member.student) if member.student else None
        grade = found if found and found.max > 0 else None
        if json.dumps(grade) != score.held:
            # Moodle refuses a second grade within one second.
            score = score._replace(held="", stamp=max(tool.host.clock(), score.stamp + 1))
            queue.save(score)  # It may arrive although no reply does.
            try:
                _post(services, link, _message(member.identity.sub, grade, score.stamp))
            except PlatformError as error:
                queue.save(_after(error, score, tool.host.clock()))
                if isinstance(error, UnavailableError):
                    raise
                continue
        # If that grade passes before the host announces it, the next filling sees the difference.
        score = score._replace(announced=json.dumps(found))
        queue.save(score._replace(held=json.dumps(grade), tries=0, due=None, fault=""))


def _after(error: PlatformError, score: Score, now: float) -> Score:
    tries, asked = score.tries + 1, error.wait if isinstance(error, UnavailableError) else 0
    may_pass = isinstance(error, UnavailableError | _StaleError) and tries < MOST_TRIES
    wait = min(max(FIRST_WAIT_SECONDS * 2**score.tries, asked), LONGEST_WAIT_SECONDS)
    return score._replace(tries=tries, due=now + wait if may_pass else None, fault=str(error))


def _message(sub: str, grade: ReleasedGrade | None, stamp: float) -> dict[str, object]:
    """Without a grade, it clears the one that the platform has."""
    message: dict[str, object] = {"userId": sub, "timestamp": _time(stamp)}
    # Or each change would use up one of the attempts that Canvas allows.
    canvas: dict[str, object] = {"new_submission": False}
    message["https://canvas.instructure.com/lti/submission"] = canvas
    if not grade:
        return message | {"activityProgress": "InProgress", "gradingProgress": "NotReady"}
    if grade.answered:
        canvas["submitted_at"] = _time(grade.answered)
        message["submission"] = {"submittedAt": _time(grade.answered)}
    return message | {
        "scoreGiven": grade.score,
        "scoreMaximum": grade.max,
        "activityProgress": "Completed" if grade.is_finished else "Submitted",
        "gradingProgress": "PendingManual" if grade.is_pending else "FullyGraded",
    }


def _time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")


def _post(services: Services, link: Link, message: dict[str, object]) -> None:
    try:
        column = urlsplit(link.line_item)
    except ValueError:
        raise PlatformError("the gradebook's column has no proper address") from None
    url = column._replace(path=f"{column.path.rstrip('/')}/scores").geturl()
    reply = services.ask(_SCOPE, url, _HEADERS, json.dumps(message).encode())
    if not reply.is_success:
        raise _fault(reply)


def _fault(reply: Reply) -> PlatformError:
    if reply.status == 409 or (reply.status == 400 and b"before last updated" in reply.body):
        return _StaleError(reply.complaint)
    # Canvas answers 403 when it throttles.
    if reply.status in (401, 403, 408, 429) or reply.status >= 500:
        wait = reply.headers.get("retry-after", "")
        return UnavailableError(reply.complaint, float(wait) if wait.isdecimal() else 0)
    return PlatformError(reply.complaint)
