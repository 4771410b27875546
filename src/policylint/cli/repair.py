"""`policylint repair`."""

from collections import Counter
from functools import partial
from typing import Annotated

from typer import Option

from policylint.cli import options, output
from policylint.edits.files import write_changes
from policylint.edits.repair.managed import repair_managed
from policylint.edits.repair.run import repair
from policylint.proofs.verdicts import Verdict
from policylint.replay.transcripts import Reader, expanded
from policylint.report.progress import progress_on_stderr
from policylint.report.repair_text import render_repair

_MOST_RECORDED, _LONGEST = 500, 1_000  # the commonest actions stand for the rest


def run(
    path: options.Path = ".",
    write: Annotated[bool, Option("--write", help="Apply the edit.")] = False,
    assertions: options.Assertions = None,
    transcripts: Annotated[
        list[str] | None, Option(metavar="PATH", help="Keep the work in these transcripts running.")
    ] = None,
    agents: options.Agents = None,
    user: options.User = False,
    config: options.Config = None,
    managed: options.Managed = None,
    any_project: options.AnyProject = False,
    format: options.Format = "text",
) -> int:
    """Find the smallest edit after which the invariants are proved."""
    project = options.open_project(path, options.reading_of(user, agents, config, managed))
    reader = Reader(project.workspace.places.root)
    calls = (call for path in expanded(transcripts or ()) for call in reader.calls(path))
    counts = Counter(call.action for call in calls if len(call.action.value) < _LONGEST)
    recorded = [action for action, _ in counts.most_common(_MOST_RECORDED)]
    with progress_on_stderr("round(s) done") as progress:
        run_repair = repair_managed if any_project else partial(repair, recorded=recorded)
        result = run_repair(project, assertions, lambda done: progress(done, None))
    if write:
        write_changes(project.workspace, result.files)
    if format == "json":
        output.print_json({**result.to_json(), "written": write and bool(result.files)})
    else:
        print(render_repair(result, output.stdout_style(result.secrets), written=write))
    # As with `prove`, the code speaks of the files as they are left.
    if result.verdict is Verdict.REFUTED or (result.files and not write):
        return options.FAILED
    return options.CLEAN if result.verdict is Verdict.PROVED else options.UNDECIDED
