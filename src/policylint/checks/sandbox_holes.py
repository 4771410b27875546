"""A setting undoes the sandbox, or guards in it what the agent's own tools reach anyway."""

import re
from collections.abc import Iterator

from policylint.checks.context import Context
from policylint.checks.exposure.wording import adding
from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.finding import Finding, Related, Remedy, Severity
from policylint.model.glob import Glob, RuleSpec
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role
from policylint.model.sandbox import Sandbox

# What is written here runs later, outside the sandbox.
_RUN_LATER = """
    ~/.bashrc ~/.zshrc ~/.profile ~/.local/bin/git ~/bin/git ~/.cargo/bin/cargo ~/.config/git/config
    ~/.ssh/config /usr/local/bin/git
"""
_CONTROLS_HOST = r"docker|podman|containerd|allowAllUnixSockets"
_ANY_HOST = "https://unlisted.example/"


def run(context: Context) -> Iterator[Finding]:
    policy, sandbox = context.policy, context.policy.sandbox
    if sandbox:
        yield from _ways_out(policy, sandbox)
        yield from _ignored_by_tools(policy, sandbox)


def _ways_out(policy: Policy, sandbox: Sandbox) -> Iterator[Finding]:
    for path in _RUN_LATER.split():
        absolute = policy.places.absolute(path)
        rule, _ = sandbox.tables[Kind.WRITE].first(absolute)
        is_setting = rule.origin.role is Role.SETTING and rule.origin not in sandbox.settings
        # A policy must not read differently where the home folder is a temporary one.
        is_temporary = rule.pattern.matches("/tmp") and not rule.pattern.matches("/etc")
        if rule.decision is Decision.ALLOW and is_setting and not is_temporary:
            message = f"a sandboxed command can write {path}, which later runs outside the sandbox"
            yield from _hole(rule.origin, message, "name only the folders that commands write to")
    for origin, _, _ in sandbox.exits:
        if re.search(_CONTROLS_HOST, origin.text):
            message = (
                "a sandboxed command can use a socket such as Docker's, which controls the host"
            )
            yield from _hole(origin, message, "remove it, and exclude the commands that need it")
    rule, _ = sandbox.tables[Kind.FETCH].first(_ANY_HOST)
    if rule.decision is Decision.ALLOW and rule.globs and rule.origin.role is Role.SETTING:
        message = "a sandboxed command can send what it reads to any host"
        yield from _hole(rule.origin, message, "list the hosts that commands need")


def _hole(origin: Origin, message: str, help: str) -> Iterator[Finding]:
    if origin.span:
        yield Finding(
            "guard-bypass",
            Severity.WARNING,
            message,
            origin.span,
            label="undoes the sandbox",
            help=help,
        )


def _ignored_by_tools(policy: Policy, sandbox: Sandbox) -> Iterator[Finding]:
    for kind, table in sandbox.tables.items():
        passed: list[tuple[Origin, Action, Glob]] = []
        for rule in table.rules:
            origin = rule.origin
            if rule.decision is Decision.DENY and origin.role is Role.SETTING and not rule.implied:
                for glob in rule.globs[:1]:
                    action = glob.examples()[0]
                    outcome = policy.decide(action)
                    is_guarded = table.first(policy.places.subject(action))[0] is rule
                    if is_guarded and outcome.decision is Decision.ALLOW and not outcome.doubt:
                        passed.append((origin, action, glob))
        for origin, action, _ in passed[:1]:
            assert origin.span
            rules = tuple(RuleSpec(Decision.DENY, own) for _, _, own in passed)
            yield Finding(
                "guard-bypass",
                Severity.WARNING,
                f"this binds only commands: the agent's own tool can {kind} it with no prompt",
                origin.span,
                label="the sandbox alone reads this",
                related=tuple(
                    Related(own.span, "here too") for own, _, _ in passed[1:] if own.span
                ),
                witness=Witness(action, Decision.ALLOW),
                help=adding(policy, rules[:1]),
                remedies=(Remedy("Deny it to the tools too", add=rules),),
            )
