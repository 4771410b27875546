"""A rule names an MCP server that the project does not configure."""

import re
from collections.abc import Iterator

from policylint.checks.context import Context
from policylint.model.action import Decision, Kind
from policylint.model.finding import Finding, Related, Severity
from policylint.model.rule import Scope
from policylint.model.suggest import closest

_BROUGHT_ALONG = r"ide|computer-use|claude[-_].*|plugin_.*|github_.*"  # by the agent or its action


def run(context: Context) -> Iterator[Finding]:
    """In a personal file, the name may well be that of a personal server."""
    policy = context.policy
    servers = {_plain(server.name): server for server in policy.servers}
    named: dict[tuple[str, bool], list[Finding]] = {}
    for origin, rules in policy.written.items() if servers else ():
        globs = [glob for rule in rules if rule.kind is Kind.MCP for glob in rule.globs]
        name, slash, _ = globs[0].text.partition("/") if globs else ("", "", "")
        is_guard = origin.decision is not Decision.ALLOW
        is_known = _plain(name) in servers or any(
            r.pattern.matches(f"{s.name}/x") for r in rules for s in policy.servers
        )
        if is_known or not slash or "*" in name or not origin.span or not context.is_new(origin):
            continue
        is_shared = origin.scope is Scope.PROJECT and not re.fullmatch(_BROUGHT_ALONG, name)
        like = closest(name, servers, 0.8)
        meant = like and servers[like]
        message = f"this {origin.decision} names no server of the project: there is no `{name}`"
        named.setdefault((name, is_guard), []).append(
            Finding(
                "inert-rule",
                Severity.WARNING if is_shared and (meant or is_guard) else Severity.INFO,
                message,
                origin.span,
                origin.text,
                label="matches only a server of your own, if you have one",
                related=(Related(meant.span, "the project's server"),) if meant else (),
                help=f"write `{meant.name}`" if meant else f"the servers are {', '.join(servers)}",
            )
        )
    for first, *others in named.values():
        likewise = tuple(Related(other.span, "here too") for other in others)
        yield first.but(related=first.related + likewise)


def _plain(name: str) -> str:
    return re.sub(r"[^\w-]", "_", name)
