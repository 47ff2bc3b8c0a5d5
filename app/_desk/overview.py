"""The first screen: what is left to do."""

from pencilml._desk.routing import Desk, screen


@screen("/")
def home(desk: Desk) -> str:
    return desk.page("home", requests=len(desk.store.requests.open()))
