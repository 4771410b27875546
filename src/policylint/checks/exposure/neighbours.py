"""The files, hosts and MCP tools that a guard looks as if it covered."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from policylint.checks.exposure.guards import Guard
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


def neighbours(guard: Guard) -> Iterator[Neighbour]:
    if guard.kind is not Kind.SHELL and guard.sample and not guard.saves_context:
        if guard.kind.is_path:
            yield from _files(guard, guard.sample.value)
        elif guard.kind is Kind.FETCH:
            yield from _hosts(guard.sample.value)
        elif guard.kind is Kind.MCP:
            yield from _tools(guard, guard.sample.value)


def _files(guard: Guard, path: str) -> Iterator[Neighbour]:
    def neighbour(other: str, text: str, what: str, surely_meant: bool) -> Neighbour:
        return Neighbour(Action(guard.kind, other), Glob(guard.kind, text), what, surely_meant)

    if path.startswith(("/", "~")):
        return
    at_top = path.partition("/")[2]
    for named in guard.rule.globs[:1] if at_top else ():
        unanchored = Glob(guard.kind, re.sub(r"^(\*+/)+", "", named.text))
        places = guard.policy.places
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
    other = host.removeprefix("www.") if is_sub_domain else f"www.{host}"
    text = f"https://{other if is_sub_domain else f'*.{host}'}/*"
    what = "the domain itself" if is_sub_domain else "the domain's sub-domains"
    yield Neighbour(
        Action(Kind.FETCH, f"{scheme}://{other}/{path}"), Glob(Kind.FETCH, text), what, True
    )


def _tools(guard: Guard, tool: str) -> Iterator[Neighbour]:
    forms = [form for form in guard.catalog.listed(Kind.MCP) if form.effect and not form.minor]
    server = tool.rpartition("/")[0]
    for form in forms:
        if form.effect and form.pattern.matches(tool):
            for action in actions_for(guard.rule, form):
                if action.value.rpartition("/")[0] == server:
                    what = f"other tools that {form.effect.does}"
                    yield Neighbour(action, Glob(Kind.MCP, action.value), what, False)
