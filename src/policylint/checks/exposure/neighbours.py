"""The files, hosts and MCP tools that a guard looks as if it covered."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from policylint.checks.exposure.intents import Intent
from policylint.checks.exposure.listed import actions_for
from policylint.hazards.everyday import everyday
from policylint.model.action import Action, Kind
from policylint.model.glob import Glob


class Neighbour(NamedTuple):
    """`what` completes "this deny misses". `glob` would guard it."""

    action: Action
    glob: Glob
    what: str
    surely_meant: bool


@lru_cache(maxsize=4096)
def neighbours(intent: Intent) -> list[Neighbour]:
    if intent.kind is not Kind.SHELL and intent.sample and not intent.saves_context:
        if intent.kind.is_path:
            return [*_files(intent, intent.sample.value)]
        if intent.kind is Kind.FETCH:
            return [*_hosts(intent.sample.value)]
        if intent.kind is Kind.MCP:
            return [*_tools(intent, intent.sample.value)]
    return []


def _files(intent: Intent, path: str) -> Iterator[Neighbour]:
    def neighbour(other: str, text: str, what: str, surely_meant: bool) -> Neighbour:
        return Neighbour(Action(intent.kind, other), Glob(intent.kind, text), what, surely_meant)

    if path.startswith(("/", "~")):
        return
    at_top = path.partition("/")[2]
    for named in intent.globs[:1] if at_top else ():
        unanchored = Glob(intent.kind, re.sub(r"^(\*+/)+", "", named.text))
        places = intent.places
        if unanchored != named and unanchored.pattern(places).matches(places.absolute(at_top)):
            yield neighbour(at_top, unanchored.text, "the same file in the project's root", True)
    for first, *others in everyday().families:
        if posixpath.basename(path) == first:
            yield neighbour(f"app/{first}", f"**/{first}", "the same file in a sub-folder", False)
            for other in others:
                yield neighbour(other, f"**/{other}", f"other files like {first}", False)


def _hosts(url: str) -> Iterator[Neighbour]:
    scheme, _, rest = url.partition("://")
    host, _, path = rest.partition("/")
    is_sub_domain = host.startswith("www.")
    if not re.search(r"\.[a-z]", host.removeprefix("www.")):
        return  # an address, `localhost`, or a whole top-level domain
    other = host.removeprefix("www.") if is_sub_domain else f"www.{host}"
    text = f"https://{other if is_sub_domain else f'*.{host}'}/*"
    what = "the domain itself" if is_sub_domain else "the domain's sub-domains"
    yield Neighbour(
        Action(Kind.FETCH, f"{scheme}://{other}/{path}"), Glob(Kind.FETCH, text), what, True
    )


def _tools(intent: Intent, tool: str) -> Iterator[Neighbour]:
    forms = [form for form in intent.catalog.listed(Kind.MCP) if form.effect and not form.minor]
    server = tool.rpartition("/")[0]
    for form in forms:
        if form.effect and form.pattern.matches(tool):
            for action in actions_for(intent.globs, form):
                if action.value.rpartition("/")[0] == server:
                    what = f"other tools that {form.effect.does}"
                    yield Neighbour(action, Glob(Kind.MCP, action.value), what, False)
