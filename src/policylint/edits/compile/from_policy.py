"""`compile --from`: one agent's policy in another's format."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from policylint.agents.base import Agent
from policylint.edits.compile.bound import Bound
from policylint.edits.compile.carrying import carry
from policylint.edits.compile.excess import Excess, Extent
from policylint.edits.compile.ledger import Ledger
from policylint.edits.compile.result import Compiled, Difference, Wider
from policylint.edits.compile.tally import Tally, reason_for
from policylint.edits.compile.target import Plan, Target, require_loadable
from policylint.edits.compile.tightening import tighten
from policylint.loaded import LoadedProject
from policylint.model.action import Decision
from policylint.model.errors import PolicylintError
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Scope

_OPERANDS_NOTE = "--unchecked-operands keeps the allows of commands whose files go unchecked"
_BUILTINS_NOTE = (
    "{count} of the guards stop commands and wrappers that {title} allows of itself; "
    "--keep-builtins leaves those out"
)


def compile_policy(
    project: LoadedProject,
    origin: Agent,
    agent: Agent,
    *,
    unchecked_operands: bool = False,
    keep_builtins: bool = False,
) -> Compiled:
    """Each option leaves something wider, and listed, that would otherwise be guarded."""
    if origin is agent:
        raise PolicylintError(f"{agent.title} is both the source and the target")
    policies = project.policies_of(origin)
    if not policies:
        help = f"looked for {', '.join(origin.project_files)}"
        raise PolicylintError(f"{origin.title} has no policy here", help=help)
    require_loadable([*policies, *project.policies_of(agent)])
    source, target = policies[0], Target(agent, project.workspace)
    carriages = carry(source, target, project.secrets)
    plan = Plan().adding(*(spec for carriage in carriages for spec in carriage.specs))
    bound = Bound(source, unchecked_operands, keep_builtins)
    result = tighten(bound, target, Ledger(project.workspace, target, origin.name), plan)
    tally = Tally(source, result.draft.policies[0], target, result.causes)
    notes = list(_notes(source, result.draft.policies[0], policies[1:]))
    if any(excess.reach is Extent.OPERANDS for excess in result.causes.values()):
        notes += [_OPERANDS_NOTE] * (not unchecked_operands)
    root = project.workspace.places.root
    for old, new in result.settled.changes:
        if f"{root}/" in new.text.replace("\\", "") and f"{root}/" not in old.text.replace(
            "\\", ""
        ):
            notes.append(f"{new.path} names {root}, so those rules hold in this checkout only")
    if count := result.guards_against_builtins:
        notes.append(_BUILTINS_NOTE.format(count=count, title=agent.title))
    return Compiled(
        agent.name,
        agent.title,
        origin.name,
        origin.title,
        result.settled.changes,
        tuple(map(tally.carried, carriages)),
        tuple(_wider(source, excess, origin) for origin, excess in result.removed),
        tuple(_wider(source, excess, excess.entry.rule.origin) for excess in result.gaps),
        notes=tuple(notes),
        secrets=project.secrets,
        stale=result.settled.stale,
        kept=result.settled.kept,
    )


def _wider(source: Policy, excess: Excess, origin: Origin) -> Wider:
    example = None
    if excess.action and excess.original:
        example = Difference(excess.action, source.decide(excess.original).decision, Decision.ALLOW)
    return Wider(origin, reason_for(source, excess), example, excess.doubt, excess.cause)


def _notes(source: Policy, target: Policy, variants: Sequence[Policy]) -> Iterator[str]:
    if source.sandbox:
        yield f"what {source.title} runs in its sandbox has no sandbox in {target.title}"
    if any(not variant.in_force for variant in variants):
        yield f"files that {source.title} does not load are not carried: see `policylint check`"
    if any(variant.in_force for variant in variants):
        yield f"only the main policy of {source.title} is carried, not those of its variants"
    for hook in (hook for hook in source.hooks if hook.kinds):
        yield f"the hook at {hook.span.location} may stop more, and is not carried"
    for hook in (hook for hook in target.hooks if hook.kinds):
        yield f"the hook at {hook.span.location} may allow more"
    personal = {o.span.source.path for o in source.written if o.span and o.scope is Scope.LOCAL}
    for path in sorted(personal):
        yield f"the personal rules in {path} are carried too"
