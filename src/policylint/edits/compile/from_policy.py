"""`compile --from`: one agent's policy in another's format."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from policylint.agents.base import Agent
from policylint.edits.compile.bound import Bound
from policylint.edits.compile.carrying import carry
from policylint.edits.compile.excess import ExtraAction
from policylint.edits.compile.ledger import Ledger
from policylint.edits.compile.result import Cause, Compiled, Wider
from policylint.edits.compile.tally import Fidelity
from policylint.edits.compile.target import TargetAgent, require_loadable
from policylint.edits.compile.tightening import Tightening
from policylint.loaded import LoadedProject
from policylint.model.errors import PolicylintError
from policylint.model.glob import RuleSpec
from policylint.model.policy import Policy
from policylint.model.rule import Scope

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
    require_loadable(policies)
    source, target = policies[0], TargetAgent(project, agent)
    ledger = Ledger(project.workspace, target, origin.name)
    carriages = carry(source, target, project.secrets)
    specs = (spec for carriage in carriages for spec in carriage.specs)
    work = Tightening(Bound(source, unchecked_operands), target, specs, keep_builtins)
    # Planning with no files first makes the rules the same, whatever an earlier run has written.
    work.run(project.workspace.with_files(target.hidden))
    fresh = work.draft.policies[0]
    base = ledger.without_stale(fresh)
    if target.hidden:
        work.run(base)
    unrestrained = tuple(_told_once(work.left()))
    settled = ledger.settled(work.draft.workspace, fresh)
    notes = list(_notes(source, work.draft.policies[0], policies[1:]))
    causes = [*filter(None, work.plan.values())]
    if any(excess.is_of_operands for excess in (*causes, *work.dropped.values())):
        notes.append(_OPERANDS_NOTE)
    root = project.workspace.places.root
    for old, new in settled.changes:
        was, now = (f"{root}/" in own.text.replace("\\", "") for own in (old, new))
        if now and not was:
            notes.append(f"{new.path} names {root}, so those rules hold in this checkout only")
    if count := sum(
        isinstance(own, RuleSpec) and why.is_of_builtin for own, why in work.plan.items() if why
    ):
        notes.append(_BUILTINS_NOTE.format(count=count, title=agent.title))
    return Compiled(
        agent.name,
        agent.title,
        origin.name,
        origin.title,
        settled.changes,
        tuple(map(Fidelity(source, target, work).carried, carriages)),
        tuple(excess.told() for excess in work.removed_from(base)),
        unrestrained,
        notes=tuple(notes),
        secrets=project.secrets,
        stale=settled.stale,
        kept=settled.kept,
    )


def _told_once(gaps: Sequence[ExtraAction]) -> Iterator[Wider]:
    """The search for spellings ends at its first example, which a named cause may show too."""
    shown = {gap.action for gap in gaps if gap.action and gap.cause is not Cause.SPELLING}
    for gap in gaps:
        if gap.cause is Cause.SPELLING and gap.action in shown:
            gap = gap._replace(action=None, doubt="there may be others than those above")
        yield gap.told()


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
