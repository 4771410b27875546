"""Runs the checks on a project's policies, then ranks and suppresses what they find."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from policylint.checks.context import Context
from policylint.checks.report import CheckReport, PolicyFile
from policylint.config import Ignore
from policylint.model.errors import Cancelled, PolicylintError
from policylint.model.finding import CHECK_IDS, Finding, Unsettled
from policylint.model.policy import Policy
from policylint.model.secrets import Secrets
from policylint.reach.checkout import Checkout

if TYPE_CHECKING:
    from policylint.hazards.catalog import Catalog

# Only an agent's lowering can see these, so they have no module: they are `Policy.defects`.
_DEFECTS: tuple[str, ...] = ("invalid-file", "invalid-rule", "inert-rule", "misplaced-setting")
_DEFECTS += ("traffic-redirect",)


def run_checks(
    policies: Sequence[Policy],
    catalog: Callable[[], Catalog],
    checkout: Checkout,
    *,
    checks: Collection[str] = CHECK_IDS,
    ignores: Sequence[Ignore] = (),
    secrets: Secrets,
) -> CheckReport:
    found: dict[object, tuple[Finding, Policy]] = {}
    undecided: dict[Unsettled, None] = {}
    failures: list[str] = []
    earlier: tuple[Context, ...] = ()
    for policy in (own for own in policies if own.sources):
        context = Context(policy, policies, earlier, catalog, checkout)
        earlier = (*earlier, context)
        for check in filter(checks.__contains__, CHECK_IDS):
            for result in _contained(check, context, failures):
                if isinstance(result, Unsettled):
                    undecided[result] = None
                else:
                    # The same gap, seen from several skills or jobs, is one finding.
                    topic = result.message if result.topic == policy.variant else result.topic
                    cause = (policy.agent, result.check, result.span, topic)
                    found.setdefault(cause, (result, policy))
    findings = sorted(_completed(found.values(), secrets), key=rank)
    ignored = {f.fingerprint for ignore in ignores for f in findings if ignore.covers(f)}
    files = (PolicyFile(source.path, p.agent) for p in policies for source in p.sources)
    return CheckReport(
        files=tuple(dict.fromkeys(files)),
        findings=tuple(f for f in findings if f.fingerprint not in ignored),
        undecided=tuple(undecided),
        ignored=tuple(f for f in findings if f.fingerprint in ignored),
        unused_ignores=tuple(
            i for i in ignores if i.check in checks and not any(map(i.covers, findings))
        ),
        failures=tuple(failures),
        secrets=secrets,
    )


def rank(finding: Finding) -> tuple[int, int, int, str, int]:
    check, span = CHECK_IDS.index(finding.check), finding.span
    return finding.severity.rank, -finding.weight, check, span.source.path, span.start


def _whole(defect: Finding, context: Context) -> Finding:
    return replace(defect, witness=context.whole(defect.witness)) if defect.witness else defect


def _contained(check: str, context: Context, failures: list[str]) -> Iterator[Finding | Unsettled]:
    """A bug in one check must not hide what the others find."""
    try:
        yield from (_whole(own, context) for own in context.policy.defects if own.check == check)
        if check not in _DEFECTS:
            yield from _module_of(check).run(context)
        if check == "guard-bypass" and context.policy.sandbox:
            yield from _module_of("sandbox_holes").run(context)
        if check == "inert-rule" and context.policy.servers:
            yield from _module_of("unknown_server").run(context)
    except (PolicylintError, Cancelled):
        raise
    except Exception as error:
        failures.append(
            f"internal error: {check} failed on {context.policy.title}'s policy: {error!r}"
        )


def _module_of(check: str) -> ModuleType:
    return import_module(f"{__package__}.{check.replace('-', '_')}")


def _completed(found: Iterable[tuple[Finding, Policy]], secrets: Secrets) -> Iterator[Finding]:
    """A fingerprint holds no position, so it survives moved lines; equal ones are numbered."""
    seen: Counter[str] = Counter()
    for finding, policy in sorted(found, key=lambda pair: pair[0].span.start):
        subject = finding.rule or " ".join(finding.span.text.split())
        parts = (policy.agent, finding.check, finding.span.source.path, subject, finding.topic)
        identity = secrets.mask("\n".join(parts))
        seen[identity] += 1
        fingerprint, notes = digest(f"{identity}\n{seen[identity]}"), finding.notes
        if policy.variant and finding.check not in _DEFECTS:
            notes = (*notes, f"applies to: {policy.variant}")
        if policy.started and policy.started.outsiders and finding.check not in _DEFECTS:
            notes = (*notes, "anyone can start this job, and give the agent text to act on")
            finding = finding.but(related=(*finding.related, policy.started.outsiders))
        yield finding.but(agent=policy.agent, notes=notes, fingerprint=fingerprint)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]
