"""`policylint diff`."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from typer import Argument, Option

from policylint.cli import options
from policylint.cli.output import Part, print_parts
from policylint.compare.changes import Relation
from policylint.model.errors import PolicylintError
from policylint.project import Project, diff
from policylint.proofs.diff import Diff
from policylint.report.diff_text import render_diff
from policylint.report.progress import progress_on_stderr
from policylint.survey.discovery import Past, find_targets
from policylint.survey.each import survey
from policylint.survey.relocation import moved, moved_path
from policylint.survey.revision import OldFolder, Revision
from policylint.targets import Reading, Selection, resolve_target


def run(
    revision: Annotated[
        str | None,
        Argument(metavar="[REV]", help="The git revision to compare with.  [default: HEAD]"),
    ] = None,
    project: Annotated[
        str | None, Option(metavar="PATH", help="The project to compare with REV.  [default: .]")
    ] = None,
    old: Annotated[
        str | None, Option(metavar="DIR", help="The project before the change, in place of REV.")
    ] = None,
    new: Annotated[str | None, Option(metavar="DIR", help="The project after it.")] = None,
    fail_on: Annotated[
        Literal["wider"] | None,
        Option(help="Exit with 1 if more is permitted, or less is required."),
    ] = None,
    agents: options.Agents = None,
    user: options.User = False,
    config: options.Config = None,
    managed: options.Managed = None,
    format: options.CiFormat = "text",
) -> int:
    """Show what a change newly permits, or newly stops."""
    reading = options.reading_of(user, agents, config, managed)
    resolve = partial(resolve_target, agents=reading.agents)
    past: Past
    if old is None and new is None:
        path = project or "."
        past = Revision.named(resolve(path).root, "HEAD" if revision is None else revision)
    elif old is None or new is None:
        raise PolicylintError("--old and --new go together")
    elif revision or project:
        raise PolicylintError("--old and --new take the place of REV and --project")
    else:
        path, past = new, OldFolder(resolve(old).path, resolve(new).path)
    targets = find_targets([path], reading, past, upward=old is None) or [resolve(path)]
    options.name_guesses(targets)
    with progress_on_stderr("projects") as progress:
        parts = survey(targets, partial(_diff, reading, past, format, bool(fail_on)), progress)
    if not parts.done and not parts.failures:
        raise reading.project(targets[0]).no_policy_error()
    return print_parts("diff", parts, format)


def _diff(
    reading: Reading, past: Past, format: str, can_fail: bool, target: Selection, folder: str
) -> Part | None:
    new = reading.project(target)
    old = Project(past.workspace(new.workspace), reading.agents)
    result = moved(diff(old, new), folder)
    if not (old.policies or new.policies or result.loosened):
        return None
    results = (
        replace(own, files=tuple(f._replace(path=moved_path(f.path, folder)) for f in own.files))
        for own in result.results
    )
    code = _exit_code(result) if can_fail else options.CLEAN
    return Part.of(code, replace(result, results=tuple(results)), format, render_diff)


def _exit_code(result: Diff) -> int:
    verdicts = {agent.verdict for agent in result.results}
    if result.loosened or verdicts & {Relation.WIDER, Relation.MIXED}:
        return options.FAILED
    return options.UNDECIDED if Relation.UNDECIDED in verdicts else options.CLEAN
