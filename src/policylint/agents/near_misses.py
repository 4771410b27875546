"""Guards that name a script or a file, and miss the one that the project has."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.finding import Finding, Severity
from policylint.model.glob import Glob, RuleSpec
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role
from policylint.workspace import Workspace

_SCRIPT = r"(?:\./)?([\w-]+\.(?:sh|py|[cm]?[jt]s|rb))(?: ?\*)?"
_FILE = r"(?:\*\*/)?([\w.-]+)"
_NOT_THE_PROJECTS = ("node_modules", "vendor", "venv", "dist", "build", "target")


def with_near_misses(policy: Policy, workspace: Workspace) -> Policy:
    if policy.variant:
        return policy
    found = [
        finding
        for origin, rules in policy.written.items()
        if origin.decision is not Decision.ALLOW and rules[0].globs
        for finding in _missed(origin, rules[0].globs[0], policy, workspace)
    ]
    return replace(policy, defects=(*policy.defects, *found)) if found else policy


def _missed(origin: Origin, glob: Glob, policy: Policy, workspace: Workspace) -> Iterator[Finding]:
    named = re.fullmatch(_SCRIPT if glob.kind is Kind.SHELL else _FILE, glob.text)
    if not named or not origin.span or not (glob.kind is Kind.SHELL or glob.kind.is_path):
        return
    name, is_script = named[1], glob.kind is Kind.SHELL
    if any(own.span == origin.span for own in policy.defects):
        return
    if not is_script and (glob.text != name or workspace.exists(name)):
        return
    for path in _paths_of(name, workspace):
        action = Action(glob.kind, f"./{path}" if is_script else path)
        step = policy.decide(action).deciding
        if step.origin.role is not Role.RULE or step.decision is Decision.ALLOW:
            if step.decision.strictness >= origin.decision.strictness:
                continue
            wider = Glob(glob.kind, f"*{name}*" if is_script else path)
            text = policy.dialect.spell(RuleSpec(origin.decision, wider))
            yield Finding(
                "inert-rule",
                Severity.ERROR if step.decision is Decision.ALLOW else Severity.WARNING,
                f"this {origin.decision} misses the project's {path}",
                origin.span,
                origin.text,
                label="names it without its folder",
                witness=Witness(action, step.decision),
                help=f"write {text}" if text else f"name it as it is run: {action.value}",
            )
            return


def _paths_of(name: str, workspace: Workspace) -> Iterator[str]:
    """In the project's root, and in the folders right below it."""
    tops = (own for own in workspace.entries(".") if own[0] != "." and own not in _NOT_THE_PROJECTS)
    folders = ["", *(own for own in tops if "." not in own)]
    return filter(workspace.exists, (posixpath.join(folder, name) for folder in folders))
