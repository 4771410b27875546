"""What an allow of paths or hosts takes in, beside what it was written for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from policylint.checks.context import Context
from policylint.checks.exposure.guards import UNLISTED
from policylint.model.action import Action, Decision, Kind
from policylint.model.rule import Role, Rule
from policylint.model.source import Span
from policylint.reach.permits import passage

_KEY_FOLDER = ".ssh"
_KEY_FILES = {Kind.READ: "id_ed25519", Kind.WRITE: "authorized_keys"}


class Overreach(NamedTuple):
    """`does` completes "this allow also lets the agent"."""

    rule: Rule
    span: Span
    action: Action
    does: str
    reason: str
    help: str


def unmeant_reaches(context: Context) -> Iterator[Overreach]:
    """An allow of every path or host is left alone: it plainly means them all."""
    policy = context.policy
    for kind in (*_KEY_FILES, Kind.FETCH):
        for rule in policy.tables[kind].rules:
            origin = rule.origin
            is_allow = rule.decision is Decision.ALLOW and origin.role in (Role.RULE, Role.SETTING)
            if not (is_allow and origin.span and context.is_new(origin)) or rule.implied:
                continue
            for reach in (_into_keys if kind.is_path else _to_lookalikes)(rule, origin.span):
                is_own = rule.core.matches(policy.places.subject(reach.action))
                anything = "/" * kind.is_path + UNLISTED[kind]
                if is_own and not rule.core.matches(anything) and passage(policy, reach.action):
                    yield reach


def _into_keys(rule: Rule, span: Span) -> Iterator[Overreach]:
    if _KEY_FOLDER not in rule.origin.text:
        action = Action(rule.kind, f"~/{_KEY_FOLDER}/{_KEY_FILES[rule.kind]}")
        does = f"{'read' if rule.kind is Kind.READ else 'change'} your SSH keys"
        help = "allow only the folders that you work in"
        yield Overreach(rule, span, action, does, "takes in the home's hidden folders", help)


def _to_lookalikes(rule: Rule, span: Span) -> Iterator[Overreach]:
    for named in rule.globs[:1]:
        host = named.text.partition("://")[2].partition("/")[0]
        if re.fullmatch(r"\*[\w-]+\.\w+|(?:[a-z][\w-]*\.)+\*", host):
            other = re.sub(r"^\*", "not-", host.replace(".*", ".example"))
            action = Action(Kind.FETCH, f"https://{other}/")
            does = "fetch from a stranger's domain"
            help = "name the domain in full, and its sub-domains with `*.` before it"
            yield Overreach(
                rule, span, action, does, "the wildcard is part of the domain's name", help
            )
