"""`policylint prove`."""

import os
import re
from functools import partial
from typing import Annotated, NamedTuple

from typer import Option

from policylint.cli import options
from policylint.cli.output import Part, print_parts
from policylint.edits.files import write_files
from policylint.model.errors import NotCovered, PolicylintError
from policylint.proofs.prove import Proofs
from policylint.proofs.verdicts import Verdict
from policylint.report.progress import progress_on_stderr
from policylint.report.proof_text import render_proofs
from policylint.survey.discovery import find_targets
from policylint.survey.each import Done, Survey, survey
from policylint.survey.relocation import moved
from policylint.targets import Reading, Selection

_EXIT_CODES = {
    Verdict.REFUTED: options.FAILED,
    Verdict.UNDECIDED: options.UNDECIDED,
}
_QUERY_FILE = re.compile(r"\d{3,}-[a-z0-9-]*-\d+\.(?:un)?sat\.smt2")


class _Request(NamedTuple):
    reading: Reading
    assertions: list[str] | None
    strict: bool
    emit_smt: str | None
    any_project: bool
    format: str


def run(
    paths: options.Paths = None,
    assertions: options.Assertions = None,
    strict: Annotated[
        bool, Option(help="Fail where a verdict hangs only on what `trust` could list.")
    ] = True,
    emit_smt: Annotated[
        str | None, Option(metavar="DIR", help="Write each query there, for another solver.")
    ] = None,
    agents: options.Agents = None,
    user: options.User = False,
    config: options.Config = None,
    managed: options.Managed = None,
    any_project: options.AnyProject = False,
    format: options.CiFormat = "text",
    pre_commit: options.PreCommit = False,
) -> int:
    """Prove invariants for every action, or show the action that breaks one."""
    if pre_commit:
        from policylint.cli.hook import projects_with_deletions

        if not paths and not projects_with_deletions():
            return options.CLEAN
        paths = None  # a change in one place bears on the projects below it
    request = _Request(
        options.reading_of(user, agents, config, managed),
        assertions,
        strict,
        emit_smt,
        any_project,
        format,
    )
    targets = find_targets(paths or ["."], request.reading)
    if not targets:  # `exclude` names them all
        raise PolicylintError("nothing to prove: `exclude` names every project given")
    options.name_guesses(targets)
    if config and not assertions:  # or every project would report the same fault
        _ = request.reading.project(Selection(os.getcwd())).invariants
    with progress_on_stderr("projects") as progress:
        proved = survey(targets, partial(_prove, request), progress)
    parts = [Done(t, folder, own) for t, folder, own in proved.done if isinstance(own, Part)]
    skipped = {proved.name_of(t): own for t, _, own in proved.done if isinstance(own, NotCovered)}
    if not parts and not proved.failures:
        raise next(iter(skipped.values()), request.reading.project(targets[0]).no_policy_error())
    for folder, error in skipped.items():
        options.note(f"in {folder}: {error}")
    notes = {name: error.message for name, error in skipped.items()}
    answered = Survey(proved.base, proved.targets, parts, proved.failed)
    return print_parts("prove", answered, format, notes)


def _prove(request: _Request, target: Selection, folder: str) -> Part | NotCovered | None:
    project = request.reading.project(target)
    if not project.policies:
        return None
    try:
        proofs = project.prove(
            request.assertions, strict=request.strict, any_project=request.any_project
        )
    except NotCovered as error:
        return error
    if request.emit_smt:
        name = os.path.basename(target.path) if target.stand_ins else ""
        _write_queries(proofs, os.path.join(request.emit_smt, folder, name))
    return Part.of(
        options.CLEAN if proofs.passes else _EXIT_CODES[proofs.verdict],
        moved(proofs, folder),
        request.format,
        render_proofs,
    )


def _write_queries(proofs: Proofs, folder: str) -> None:
    """A file's name ends with the answer that a solver should give. An earlier run's files go."""
    files = {}
    for number, proof in enumerate(proofs.results, 1):
        words = re.findall(r"[a-z0-9]+", proofs.secrets.mask(proof.name).lower())
        stem = f"{number:03}-{'-'.join(words)[:60]}-{proof.agent}"
        for index, asked in enumerate(proof.certificates, 1):
            files[f"{stem}-{index}.{asked.answer}.smt2"] = proofs.secrets.mask(asked.text).encode()
    os.makedirs(folder, exist_ok=True)
    write_files({os.path.join(folder, name): data for name, data in files.items()})
    for name in filter(_QUERY_FILE.fullmatch, set(os.listdir(folder)) - files.keys()):
        os.remove(os.path.join(folder, name))
