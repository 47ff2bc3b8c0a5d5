"""One course as an LTI tool: what its routes and its errands share."""

from threading import Event, Lock

from pencilml._host.host import Host
from pencilml._lti.own_key import OwnKey
from pencilml._lti.platforms import own_addresses
from pencilml._lti.services import Services
from pencilml._storage.lti import Context, LtiStore, Platform


class Tool:
    """Platforms are looked up each time, so that they can be registered while it runs."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.store = LtiStore(host.accounts.store)
        self.key = OwnKey(self.store)
        self.addresses = own_addresses(host.url)
        self.matching = Lock()
        self.has_errands = Event()
        self._services: dict[int, Services] = {}

    def services(self, platform: Platform) -> Services:
        kept = self._services.get(platform.number)
        if not kept or kept.platform != platform:
            kept = Services(platform, self.key, lambda: self.host.clock())
            self._services[platform.number] = kept
        return kept

    def connected(self) -> list[tuple[Platform, Context]]:
        contexts = [context for context in self.store.contexts.all() if context.access != "none"]
        platforms = self.store.platforms.all()
        return [(own, c) for own in platforms for c in contexts if c.platform == own.number]
