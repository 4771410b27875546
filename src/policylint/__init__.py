"""Lint and verify the permission policies of AI coding agents.

Names are imported on first use, so that a command pays only for what it runs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from policylint.checks.report import CheckReport as CheckReport
    from policylint.edits.compile.result import Compiled as Compiled
    from policylint.edits.repair.run import Repair as Repair
    from policylint.explanation import Explanation as Explanation
    from policylint.model.action import Action as Action
    from policylint.model.action import Decision as Decision
    from policylint.model.action import Kind as Kind
    from policylint.model.action import Witness as Witness
    from policylint.model.errors import Cancelled as Cancelled
    from policylint.model.errors import PolicylintError as PolicylintError
    from policylint.model.finding import Finding as Finding
    from policylint.model.finding import Fix as Fix
    from policylint.model.finding import Severity as Severity
    from policylint.model.source import Edit as Edit
    from policylint.model.source import Location as Location
    from policylint.model.source import Span as Span
    from policylint.project import Project as Project
    from policylint.project import diff as diff
    from policylint.project import load as load
    from policylint.proofs.diff import Diff as Diff
    from policylint.proofs.prove import Proofs as Proofs
    from policylint.replay.result import Replay as Replay
    from policylint.solver.cancellation import cancellable as cancellable

__version__ = "0.1.0"

_EXPORTS = {
    "checks.report": ("CheckReport",),
    "edits.compile.result": ("Compiled",),
    "edits.repair.run": ("Repair",),
    "explanation": ("Explanation",),
    "model.action": ("Action", "Decision", "Kind", "Witness"),
    "model.errors": ("Cancelled", "PolicylintError"),
    "model.finding": ("Finding", "Fix", "Severity"),
    "model.source": ("Edit", "Location", "Span"),
    "project": ("Project", "diff", "load"),
    "proofs.diff": ("Diff",),
    "proofs.prove": ("Proofs",),
    "replay.result": ("Replay",),
    "solver.cancellation": ("cancellable",),
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> Any:
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
