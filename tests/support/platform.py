"""A learning platform on loopback. It checks what it is sent, as Moodle and Canvas do."""

import json
import time
from datetime import datetime
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

from pencilml._host.announcing import announce
from pencilml._lti.errands import Errands
from support.commands import run
from support.hosting import Person

LTI = "https://purl.imsglobal.org/spec/lti/claim/"
LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
ROLE = "http://purl.imsglobal.org/vocab/lis/v2/"
TEACHER = {"sub": "t", "name": "Sample T", LTI + "roles": [ROLE + "membership#Instructor"]}


@cache
def private_key(name):
    return rsa.generate_private_key(65537, 2048)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.server.requests.append(self.path)
        status, reply, headers = self.server.answer(urlsplit(self.path), self.headers, body)
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Platform(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.keys = {"past": "other", "present": "own"}
        self.requests, self.members, self.scores, self.tokens = [], [], [], {}
        self.upsets = {}
        """By a path's last word, the replies that come before the proper ones."""
        Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def answer(self, url, headers, body):
        word, query = url.path.rpartition("/")[2], dict(parse_qsl(url.query))
        if not headers.get("User-Agent", "").startswith("PencilML"):
            return 403, "no user agent", {}
        if self.upsets.get(word):
            return self.upsets[word].pop(0)
        if word == "certs.php":
            keys = [
                jwt.algorithms.RSAAlgorithm.to_jwk(private_key(name).public_key(), as_dict=True)
                | {"kid": id}
                for id, name in self.keys.items()
            ]
            return 200, {"keys": [{"kty": "EC"}, *keys]}, {}
        if word == "token.php":
            form = dict(parse_qsl(body))
            self.verified(form["client_assertion"], self.url + url.path, subject="tool")
            self.tokens[f"Bearer {len(self.requests)}"] = form["scope"].rpartition("/")[2]
            return 200, {"access_token": str(len(self.requests))}, {}
        scope = self.tokens.get(headers["Authorization"])
        if (word, scope) == ("members", "contextmembership.readonly"):
            start = int(query.get("from", 0))
            links = [f'<{self.url}/members>; rel="first"']
            links += [f'<{self.url}/members?from={start + 2}>; rel="next"'] * (
                start + 2 < len(self.members)
            )
            return 200, {"members": self.members[start : start + 2]}, {"Link": ",".join(links)}
        if (word, scope) == ("scores", "score"):
            return self._take(json.loads(body), query, headers)
        return 401, "", {}

    def _take(self, score, query, headers):
        assert query == {"type_id": "3"}
        assert headers["Content-Type"] == "application/vnd.ims.lis.v1.score+json"
        own = [old for old in self.scores if old["userId"] == score["userId"]]
        seconds = [int(datetime.fromisoformat(s["timestamp"]).timestamp()) for s in (*own, score)]
        if own and seconds[-1] <= seconds[-2]:
            return 409, "", {}
        self.scores.append(score)
        return 200, "", {}

    def verified(self, token, audience, **checks):
        keys = jwt.PyJWKSet.from_dict(self.school.site.test_client().get("/lti/keys").json)
        key = keys[jwt.get_unverified_header(token)["kid"]].key
        return jwt.decode(token, key, ["RS256"], audience=audience, issuer="tool", **checks)

    def register(self, *options, client="tool"):
        where = "--moodle", self.url, "--client-id", client
        run("lti --deployment 3", self.school.course, *where, *options)

    def connect(self, school):
        self.school, self.errands = school, Errands(school.tool)
        self.register()
        assert "--connect 1" in self.launch(TEACHER, 403).page
        run("lti --connect 1", school.course)
        return self

    def log_in(self, person, client="tool"):
        """Returns the query of the authentication request."""
        asked = {"iss": self.url, "client_id": client, "login_hint": "7", "lti_message_hint": "{}"}
        location = person.client.post("/lti/login", data=asked).location
        assert location.startswith(f"{self.url}/mod/lti/auth.php?")
        return dict(parse_qsl(urlsplit(location).query))

    def form(self, asked, changes=(), key=None, kid="present", algorithm="RS256"):
        """A claim that is changed to None is left out."""
        claims = {
            "iss": self.url,
            "aud": "tool",
            "sub": "n",
            "name": "Sample N",
            "iat": int(time.time()),
            "exp": int(time.time()) + 60,
            "nonce": asked["nonce"],
            LTI + "deployment_id": "3",
            LTI + "version": "1.3.0",
            LTI + "message_type": "LtiResourceLinkRequest",
            LTI + "roles": [ROLE + "membership#Learner"],
            LTI + "context": {"id": "c", "title": "Learning <b>"},
            LTI + "resource_link": {"id": "r", "title": "Week 1"},
            LTI + "custom": {"quiz": "hw"},
            GRADES: {"lineitem": f"{self.url}/items/5/lineitem?type_id=3"},
            ROSTER: {"context_memberships_url": f"{self.url}/members"},
        } | dict(changes)
        payload = json.dumps({name: own for name, own in claims.items() if own is not None})
        key = private_key("own") if key is None else key
        token = jwt.api_jws.encode(payload.encode(), key, algorithm, {"kid": kid})
        return {"state": asked["state"], "id_token": token}

    def launch(self, changes=(), status=200, **signing):
        person = Person(self.school)
        form = self.form(self.log_in(person), changes, **signing)
        person.reply = person.client.post("/lti/launch", data=form, follow_redirects=True)
        person.page = person._read(person.reply, status)
        return person

    def after(self, seconds=0):
        """The server's threads have their turn. Returns the scores that arrived."""
        self.school.now += seconds
        before = len(self.scores)
        announce(self.school.host)
        self.errands.run_once()
        return self.scores[before:]
