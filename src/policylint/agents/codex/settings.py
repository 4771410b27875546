"""The approval policy and the sandbox that result from all layers and the requirements."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from policylint.agents.codex import profiles
from policylint.agents.codex.calls import DECISIONS, PrefixRule, rule_text
from policylint.agents.codex.config import Config, is_on
from policylint.agents.codex.profiles import Profile
from policylint.model.action import Decision, Places
from policylint.model.errors import ParseError
from policylint.model.rule import Origin, Role, Scope
from policylint.model.source import Span
from policylint.syntax.document import Node
from policylint.syntax.nodes import items, key_of, members

_DEFAULT = Origin("the default sandbox", Decision.ALLOW, Role.DEFAULT)


class Approval(NamedTuple):
    """What becomes of a prompt: any, one that a rule asks for, and one to leave the sandbox."""

    prompt: Decision = Decision.ASK
    rule_prompt: Decision = Decision.ASK
    escalation: Decision = Decision.ASK
    asks_always: bool = False


class Settings(NamedTuple):
    places: Places
    approval: Approval
    profile: Profile
    shell_flag: str
    live_search: Span | None = None  # what turns it on


def resolve(config: Config, places: Places) -> Settings:
    """For a `Config` without schema faults. Raises a `ParseError` where Codex would not start."""
    approval = _approval(config)
    chosen = _chosen_profile(config, places)
    profile = _within_requirements(config, chosen, places)
    if chosen.is_unconfined and not profile.is_unconfined and approval.prompt is Decision.DENY:
        message = (
            'the requirements rule out full access, and then `approval_policy` cannot be "never"'
        )
        raise ParseError(message, chosen.origin.span)
    login = config.merged.get("allow_login_shell")
    flag = "-c" if login and not login.value else "-lc"
    return Settings(places, approval, profile, flag, _live_search(config, profile))


def _live_search(config: Config, profile: Profile) -> Span | None:
    allowed = config.requirements.get("allowed_web_search_modes")
    if allowed and "live" not in [mode.value for mode in items(allowed)]:
        return None
    if written := config.merged.get("web_search"):
        return written.member_span if written.value == "live" else None
    return profile.origin.span if profile.is_unconfined else None


def _approval(config: Config) -> Approval:
    written = config.merged.get("approval_policy")
    policy = written.plain() if written else "untrusted" if config.distrusted else "on-request"
    allowed = [each.plain() for each in items(config.requirements.get("allowed_approval_policies"))]
    if allowed and policy not in allowed:
        policy = allowed[0]
    if policy == "never":
        return Approval(Decision.DENY, Decision.DENY, Decision.DENY)
    if isinstance(policy, dict):
        asks = policy.get("granular", {})
        rules, escalation = (
            Decision.ASK if asks.get(key) else Decision.DENY
            for key in ("rules", "sandbox_approval")
        )
        return Approval(Decision.ASK, rules, escalation)
    return Approval(asks_always=policy == "untrusted")


def _chosen_profile(config: Config, places: Places) -> Profile:
    defined = members(config.merged.get("permissions"))
    for name, table in defined.items():
        if name.startswith(":"):
            message = "a profile's name cannot begin with `:`"
            raise ParseError(message, key_of(table))
    key, node = profiles.selector(config) or ("", None)
    if allowed := config.requirements.get("allowed_permission_profiles"):
        return _allowed_profile(config, allowed, places)
    if node and key == "default_permissions":
        return profiles.from_name(config, node, places)
    if node:
        return profiles.from_mode(config, node.value, config.origin(node, Decision.ALLOW), places)
    for name, table in defined.items():
        message = "a permission profile is defined, but `default_permissions` chooses none"
        help = f'add `default_permissions = "{name}"` above the first table'
        raise ParseError(message, key_of(table), help)
    return profiles.from_mode(config, "workspace-write", _DEFAULT, places)


def _allowed_profile(config: Config, allowed: Node, places: Places) -> Profile:
    for document in (config.merged, config.requirements):
        name = document.get("default_permissions")
        if name and is_on(allowed.get(name.value)):
            return profiles.from_name(config, name, places)
    if not (is_on(allowed.get(":workspace")) and is_on(allowed.get(":read-only"))):
        message = "the requirements need a `default_permissions` that is allowed"
        raise ParseError(message, key_of(allowed))
    return profiles.built_in("workspace-write", _DEFAULT, places)


def _within_requirements(config: Config, profile: Profile, places: Places) -> Profile:
    """A sandbox that the requirements rule out gives way to the read-only one."""
    modes = config.requirements.get("allowed_sandbox_modes")
    hidden = config.requirements.get("permissions", "filesystem", "deny_read")
    if modes and "read-only" not in modes.plain():
        raise modes.error('`allowed_sandbox_modes` must include "read-only"')
    if modes and profile.mode not in modes.plain():
        profile = profiles.built_in("read-only", config.origin(modes, Decision.ALLOW), places)
    if hidden and hidden.value and profile.is_unconfined:
        profile = profiles.built_in("read-only", config.origin(hidden, Decision.ALLOW), places)
    denies = (
        profiles.grant_below(
            "/",
            posixpath.relpath(profiles.beside_its_file(path, places), "/"),
            "deny",
            config.origin(path, Decision.DENY, Role.RULE),
        )
        for path in items(hidden)
    )
    return profile._replace(grants=(*profile.grants, *denies))


def required_rules(config: Config) -> Iterator[PrefixRule]:
    for rule in items(config.requirements.get("rules", "prefix_rules")):
        written = rule.plain()
        words = tuple(tuple(word.get("any_of", [word.get("token")])) for word in written["pattern"])
        decision = DECISIONS[written["decision"]]
        origin = Origin(rule_text(words, decision), decision, Role.RULE, Scope.MANAGED, rule.span)
        yield PrefixRule(words, origin, rule.span)
