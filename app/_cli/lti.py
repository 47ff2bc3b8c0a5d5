"""`pencilml lti`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pencilml._cli._terminal import Terminal
from pencilml._cli.links import course_argument, url_option
from pencilml.generator.errors import PencilMLError

if TYPE_CHECKING:
    from pencilml._storage.lti import LtiStore, Platform

_ENDPOINTS = ("issuer", "auth_url", "token_url", "keys_url")
MOST_REPEATS = 100


@click.command("lti")
@course_argument
@url_option
@click.option("--moodle", metavar="URL", help="Register the Moodle at this address.")
@click.option("--canvas", metavar="URL", help="Register the Canvas at this address.")
@click.option("--client-id", metavar="ID", help="What the platform calls this tool.")
@click.option("--deployment", multiple=True, metavar="ID", help="Its deployment ID. Repeatable.")
@click.option(
    "--trust",
    multiple=True,
    type=click.Choice(["id", "username", "email"], case_sensitive=False),
    help="Match students to the class list by this field, which they cannot change. Repeatable.",
)
@click.option("--site", multiple=True, metavar="URL", help="Another address of it. Repeatable.")
@click.option("--issuer", metavar="URL", help="For other platforms: its issuer or platform ID.")
@click.option("--auth-url", metavar="URL", help="Its address for authentication requests.")
@click.option("--token-url", metavar="URL", help="Its address for access tokens.")
@click.option("--keys-url", metavar="URL", help="The address of its public key set.")
@click.option("--connect", type=int, metavar="N", help="Let in the platform's course N.")
@click.option("--remove", type=int, metavar="N", help="Take back platform N's registration.")
@click.option("--pem", is_flag=True, help="Print only the public key, for Moodle's 'RSA key'.")
def command(
    path: Path, url: str | None, connect: int | None, remove: int | None, pem: bool, **given: Any
) -> None:
    """Put a hosted course inside Moodle, Canvas or another platform, by LTI 1.3.

    It prints what the platform asks for, and what is registered. It works while 'pencilml host'
    runs. Registering a client ID again replaces its settings.

    \b
    Examples:
      pencilml lti course.toml --url https://example.edu/ml
      pencilml lti course.toml --moodle https://moodle.example.edu --client-id Xy12 --deployment 3
      pencilml lti course.toml --connect 1
    """
    from pencilml._course import read_course
    from pencilml._host.accounts import open_accounts
    from pencilml._lti.own_key import OwnKey
    from pencilml._storage.lti import LtiStore

    platform = _platform(given) if any(given.values()) else None
    with open_accounts(read_course(path), Terminal().note) as accounts:
        store = LtiStore(accounts.store)
        with store.writing():
            if platform:
                store.platforms.put(platform)
            if connect is not None:
                if not (context := store.contexts.numbered(connect)):
                    raise PencilMLError(
                        f"there is no course {connect}. Open the tool in the platform as an "
                        "instructor, and it tells you the number."
                    )
                if context.access == "none":
                    store.contexts.set_access(context, "connected")
            if remove is not None:
                if not (removed := store.platforms.numbered(remove)):
                    raise PencilMLError(
                        f"there is no platform {remove}. 'pencilml lti' lists them."
                    )
                store.platforms.remove(removed)
        if pem:
            click.echo(OwnKey(store).public_pem, nl=False)
            return
        if not platform and connect is None and remove is None:
            _print_addresses(url or accounts.store.url())
        _print_platforms(store)


def _platform(given: dict[str, Any]) -> "Platform":
    from pencilml._lti import platforms
    from pencilml._storage.lti import Platform

    _check_sizes(given)
    if given["moodle"] and given["canvas"]:
        raise click.UsageError("give --moodle or --canvas, not both")
    written = filter(None, [given["moodle"], given["canvas"], *given["site"]])
    sites = [platforms.read_address(site).rstrip("/") for site in written]
    usual = platforms.moodle(sites[0]) if given["moodle"] else {}
    usual = platforms.canvas() if given["canvas"] else usual
    values = {name: (given[name] or usual.get(name, "")).strip() for name in _ENDPOINTS}
    values["client_id"] = (given["client_id"] or "").strip()
    deployments = [id.strip() for id in given["deployment"] if id.strip()]
    for name, value in {**values, "deployment": deployments}.items():
        if not value:
            other = ", or else --moodle or --canvas" * (name in _ENDPOINTS)
            raise click.UsageError(f"a registration needs --{name.replace('_', '-')}{other}")
    for name in _ENDPOINTS[1:]:
        platforms.read_address(values[name])
    return Platform(0, deployments=deployments, sites=sites, trusted=given["trust"], **values)


def _check_sizes(given: dict[str, Any]) -> None:
    from pencilml._lti.claims import LONGEST_KEY

    for name, value in given.items():
        option, texts = name.replace("_", "-"), value if isinstance(value, tuple) else [value or ""]
        if len(texts) > MOST_REPEATS:
            raise click.UsageError(f"--{option} is past the limit of {MOST_REPEATS} values")
        if any(len(text) > LONGEST_KEY for text in texts):
            raise click.UsageError(f"--{option} is past the limit of {LONGEST_KEY:,} characters")


def _print_addresses(url: str) -> None:
    from pencilml._lti.platforms import own_addresses

    if not url:
        raise PencilMLError("the course was never hosted, so give its address with --url.")
    own = own_addresses(url)
    click.echo(f"Tool URL and redirection URI  {own['launch']}")
    click.echo(f"Initiate login URL            {own['login']}")
    click.echo(f"Content selection URL         {own['choose']}")
    click.echo(f"Public keyset                 {own['keys']}")


def _print_platforms(store: "LtiStore") -> None:
    if not store.platforms.all():
        click.echo("No platform is registered.")
    for platform in store.platforms.all():
        click.echo(
            f"Platform {platform.number}: {platform.issuer}, client ID {platform.client_id}, "
            f"deployment {' and '.join(platform.deployments)}, "
            f"trusting {' and '.join(platform.trusted) or 'no field'}"
        )
        for context in store.contexts.all():
            if context.platform == platform.number:
                asked = f"not connected, asked by {context.asked_by or 'an instructor'}"
                state = asked if context.access == "none" else "connected"
                click.echo(f"  Course {context.number}: {context.title} ({state})")
