"""Somebody at the desk, who sends what its script would send."""

from html.parser import HTMLParser

from werkzeug.datastructures import MultiDict

from pencilml._desk.standalone import create_site
from support.scanned import gradebook


def open_desk():
    """The instructor of the quiz in `out`."""
    with gradebook() as book:
        site, link = create_site(book, "http://localhost", "Instructor")
    site.testing = True
    return Marker(site, link)


class Screen(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.html, self.status, self.url = response.text, response.status_code, response.request.url
        self.controls, self.inputs, self.words, self.token = [], [], [], ""
        self._form = self._control = None
        self.feed(self.html)
        self.text = " ".join("".join(self.words).split())

    def handle_starttag(self, tag, attributes):
        element = dict(attributes)
        self.token = element.get("data-token") or self.token
        if tag == "form":
            self._form = element
        elif tag in ("a", "button", "input"):
            self._control = {**element, "form": self._form, "text": ""}
            self.controls.append(self._control)
            self.inputs += [self._control] * (tag == "input" and "name" in element)

    def handle_endtag(self, tag):
        self._control = None if tag in ("a", "button") else self._control

    def handle_data(self, data):
        self.words.append(data)
        if self._control:
            self._control["text"] += data

    def control(self, name):
        """By its key, or else by the start of its caption."""
        found = [c for c in self.controls if c.get("data-key") == name]
        return (found or [c for c in self.controls if c["text"].strip().startswith(name)])[0]

    def fields(self, form):
        return MultiDict(
            (box["name"], box.get("value", "on" if "checked" in box else ""))
            for box in self.inputs
            if box["form"] is form and (box.get("type") != "checkbox" or "checked" in box)
        )

    def named(self, start):
        return [box for box in self.inputs if box["name"].startswith(start)]


class Marker:
    def __init__(self, site, link, client=None):
        self.site, self.link, self.client, self.undos = site, link, client or site.test_client(), []
        self.token = ""
        self.opens(link)

    def assistant(self, name="Assistant"):
        self.opens("/assistants")
        return Marker(self.site, self.presses("Make a link", name=name)["secret"])

    def another_tab(self):
        tab = Marker(self.site, self.link)
        tab.opens(self.screen.url)
        return tab

    def opens(self, url):
        self.screen = Screen(self.client.get(url, follow_redirects=True))
        self.token = self.screen.token or self.token
        return self.screen

    def looks_ahead(self):
        papers = "".join(f"&paper={box['value']}" for box in self.screen.named("paper"))
        url = self.screen.control("Enter")["form"]["data-ahead"] + papers
        return Screen(self.client.get(url, follow_redirects=True, headers={"Purpose": "prefetch"}))

    def presses(self, control_name, /, **typed):
        """Returns the reply to a change. After a refusal the screen stays."""
        control = self.screen.control(control_name)
        if "href" in control:
            return self.opens(control["href"])
        if control.get("type") == "checkbox":
            if control.pop("checked", "absent") == "absent":
                control["checked"] = None
            return None
        fields = self.screen.fields(control["form"]).to_dict(flat=False) | typed
        fields |= {control["name"]: control["value"]} if "name" in control else {}
        reply = self.posts(control.get("formaction", control["form"]["action"]), fields)
        if "next" in reply:
            self.undos += filter(None, [reply["undo"]])
            self.opens(reply["next"])
        return reply

    def types(self, keys, **typed):
        """Each key, and then Enter."""
        for key in keys:
            self.presses(key)
        return self.presses("Enter", **typed)

    def undoes(self):
        last = self.undos.pop()
        return self.posts(last["action"], MultiDict(last["fields"]).to_dict(flat=False))

    def posts(self, action, fields):
        return self.client.post(action, data={"csrf_token": self.token, **fields}).json
