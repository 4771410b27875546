"""The table for URLs. Codex has no tool that fetches one; this is what a command may reach."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from policylint.agents.codex.calls import NetworkRule
from policylint.agents.codex.config import Config, is_on
from policylint.agents.codex.settings import Settings
from policylint.agents.defects import severity_of
from policylint.model.action import Decision, Kind
from policylint.model.errors import ParseError
from policylint.model.finding import Finding, Related, Severity
from policylint.model.glob import Glob, wildcard
from policylint.model.pattern import ANYTHING, concat, either, none_of, optional, repeat
from policylint.model.rule import Origin, Role, Rule
from policylint.syntax.nodes import members

_IN_HOST = repeat(none_of("/:"))
_HOST = re.compile(r"[\w*.-]+|\[?[0-9a-f:]+\]?")


class Network(NamedTuple):
    entries: list[Rule]
    findings: list[Finding]


def lower_network(config: Config, settings: Settings, saved: Sequence[NetworkRule]) -> Network:
    """Raises a `ParseError` for a list of domains that Codex refuses."""
    profile = settings.profile
    proxy = config.merged.get("features", "network_proxy")
    listed = [*_domains(config, settings), *saved]
    closed = Origin("the sandbox has no network", settings.approval.escalation, Role.DEFAULT)
    if profile.network is None:
        return Network([Rule(Kind.FETCH, ANYTHING, closed.decision, closed)], [])
    if profile.is_unconfined or not (proxy and (is_on(proxy) or is_on(proxy.get("enabled")))):
        findings = [] if profile.is_unconfined else list(_unenforced(listed, profile.network))
        return Network([Rule(Kind.FETCH, ANYTHING, Decision.ALLOW, profile.network)], findings)
    # Of the saved rules for one host the last counts, and a prompt is what happens anyway.
    latest = {rule.host: rule for rule in saved if rule.origin.decision is not Decision.ASK}
    rules = [rule for rule in _domains(config, settings) if rule.host not in latest]
    rules = sorted([*rules, *latest.values()], key=lambda rule: -rule.origin.decision.strictness)
    unlisted = Origin("a host that is not listed", closed.decision, Role.DEFAULT)
    entries = [_entry(rule) for rule in rules if _HOST.fullmatch(rule.host)]
    entries.append(Rule(Kind.FETCH, ANYTHING, unlisted.decision, unlisted))
    return Network(entries, [_not_a_host(r) for r in rules if not _HOST.fullmatch(r.host)])


def _domains(config: Config, settings: Settings) -> Iterator[NetworkRule]:
    table = settings.profile.table
    own = members(table.get("network", "domains") if table else None)
    shared = members(config.merged.get("features", "network_proxy", "domains"))
    for written, node in (own | shared).items():
        if written == "*" and node.value == "deny":
            help = "remove it: a host that is not listed is blocked anyway"
            raise ParseError("`*` cannot be denied", node.member_span, help)
        host = re.sub(r"^([^:]*):\d+$", r"\1", written.strip().lower()).rstrip(".")
        yield NetworkRule(host, config.origin(node, Decision(node.value), Role.RULE))


def _entry(rule: NetworkRule) -> Rule:
    """`*.a.org` is the sub-domains, and `**.a.org` those and `a.org` too."""
    hosts = [rule.host[1:], rule.host[3:]] if rule.host.startswith("**.") else [rule.host]
    host = either(*(wildcard(text, _IN_HOST) for text in hosts))
    url = concat(either("https://", "http://"), host, optional("."), optional(":", _IN_HOST), "/")
    globs = tuple(Glob(Kind.FETCH, f"https://{text}/*") for text in hosts)
    return Rule(Kind.FETCH, concat(url, ANYTHING), rule.origin.decision, rule.origin, globs)


def _unenforced(listed: list[NetworkRule], switch: Origin) -> Iterator[Finding]:
    origins = [rule.origin for rule in listed if rule.host != "*"]
    denies = [origin for origin in origins if origin.decision is Decision.DENY]
    open_anyway = len(origins) < len(listed)
    for origin in (denies if denies or open_anyway else origins)[:1]:
        assert origin.span and switch.span
        yield Finding(
            "inert-rule",
            Severity.ERROR if denies else Severity.WARNING,
            "rules for hosts do nothing without the network proxy: commands can reach any host",
            origin.span,
            origin.text,
            label="not enforced",
            related=(Related(switch.span, "opens the whole network"),),
            help="set `network_proxy = true` under `[features]`",
        )


def _not_a_host(rule: NetworkRule) -> Finding:
    origin = rule.origin
    assert origin.span
    return Finding(
        "inert-rule",
        severity_of(origin.decision),
        f"{rule.host!r} is not a host, so this matches nothing",
        origin.span,
        origin.text,
        label="never matches",
        help="write the host alone, as in `example.com` or `*.example.com`",
    )
