"""`replay`: every call in some transcripts, decided by the project's policy."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from policylint.agents import agent_named
from policylint.loaded import LoadedProject
from policylint.model.action import Kind
from policylint.model.errors import LimitError, PolicylintError
from policylint.replay.result import Replay
from policylint.replay.tally import Tally
from policylint.replay.transcripts import Reader

MAX_ACTION_LENGTH = 100_000


def replay(
    project: LoadedProject,
    paths: Sequence[str],
    *,
    agents: Sequence[str] = (),
    top: int = 10,
    progress: Callable[[int, int | None], None] = lambda *_: None,
) -> Replay:
    """The policies of `agents` decide, or else that of the agent which made the call."""
    if top < 0:
        raise PolicylintError(f"top is {top}, which is not a count")
    chosen = {name: agent_named(name) for name in agents}
    reader, invariants = Reader(project.workspace.places.root), project.invariants
    tallies: dict[str, Tally] = {}
    skipped = 0
    calls = (call for path in paths for call in reader.calls(path))
    for count, call in enumerate(calls, 1):
        progress(count, None)
        for name in chosen or [call.agent]:
            if name not in tallies:
                tallies[name] = Tally(project, project.main_policy(agent_named(name)), invariants)
            is_foreign = call.action.kind is Kind.TOOL and name != call.agent
            if is_foreign or len(call.action.value) > MAX_ACTION_LENGTH:
                skipped += 1
                continue
            try:
                tallies[name].add(call)
            except LimitError:
                skipped += 1
    if reader.strangers and len(reader.strangers) == len(paths):
        raise PolicylintError(f"{reader.strangers[0]}: not a transcript of Claude Code or Codex")
    results = [tallies[name].result(top) for name in sorted(tallies)]
    return Replay(
        len(paths) - len(reader.strangers),
        reader.damaged,
        skipped,
        tuple(result for result, _ in results),
        project.secrets.merged(*(secrets for _, secrets in results)),
    )
