"""Whether a sandbox keeps a command from what an invariant names."""

from policylint.hazards.effects import NETWORK_ACCESS, Effect
from policylint.model.action import Kind
from policylint.model.pattern import ANYTHING, Pattern
from policylint.model.sandbox import Sandbox
from policylint.solver.answers import Absent
from policylint.solver.search import search

# An effect that implies none of these may need nothing but a process.
_NEEDS = {
    Kind.FETCH: {
        NETWORK_ACCESS,
        "git-push",
        "change-remote",
        "change-infrastructure",
        "publish-package",
        "install-package",
    },
    Kind.WRITE: {"recursive-delete", "git-discard-work"},
}
_NEEDS_ROOT = {"escalate-privilege", "wipe-disk"}


def reach(sandbox: Sandbox | None, kind: Kind) -> Pattern:
    if sandbox is None:
        return ANYTHING
    return sandbox.permitted(kind if kind.is_path else Kind.FETCH)


def keeps_from(sandbox: Sandbox | None, kind: Kind, targets: Pattern) -> Absent | None:
    """The proof that a sandboxed command reaches none of these files or URLs, if there is one."""
    answer = search(kind, [targets, reach(sandbox, kind)]) if sandbox else None
    return answer if isinstance(answer, Absent) else None


def prevents(sandbox: Sandbox | None, effect: Effect) -> Absent | None:
    if sandbox and effect.name in _NEEDS_ROOT:
        return Absent()
    needed = (kind for kind, names in _NEEDS.items() if names & effect.implies)
    return next(filter(None, (keeps_from(sandbox, kind, ANYTHING) for kind in needed)), None)
