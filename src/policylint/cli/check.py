"""`policylint check`."""

import os
import sys
from collections.abc import Sequence
from typing import Annotated

from typer import Option

from policylint.checks.report import CheckReport
from policylint.cli import options, output
from policylint.edits.files import write_changes, write_files
from policylint.model.errors import PolicylintError
from policylint.model.finding import CHECK_IDS, Severity
from policylint.model.source import Json
from policylint.report.check_text import render_check
from policylint.report.json_text import json_text
from policylint.report.progress import progress_on_stderr
from policylint.report.style import Style, counted
from policylint.survey.check import (
    CheckedProject,
    Request,
    by_project,
    check_each,
    merged_changes,
    merged_report,
)
from policylint.survey.discovery import exclusion, find_targets
from policylint.survey.each import Survey
from policylint.syntax.document import did_you_mean
from policylint.targets import Reading, Selection
from policylint.workspace import Workspace


def _checks(help: str) -> object:
    help += " these checks. Repeatable, or separated by commas."
    return Option(metavar="CHECK", help=help, autocompletion=lambda: list(CHECK_IDS))


def run(
    paths: options.Paths = None,
    severity: Annotated[Severity, Option(help="The lowest to list.")] = Severity.WARNING,
    fail_on: Annotated[
        Severity | None, Option(help="The lowest that exits with 1.  [default: --severity]")
    ] = None,
    select: Annotated[list[str] | None, _checks("Run only")] = None,
    ignore: Annotated[list[str] | None, _checks("Skip")] = None,
    fix: Annotated[bool, Option("--fix", help="Apply the listed findings' safe fixes.")] = False,
    unsafe: Annotated[
        bool, Option("--unsafe-fixes", help="With --fix or --diff: the other fixes too.")
    ] = False,
    diff: Annotated[
        bool, Option("--diff", help="Show the fixes as a patch; write nothing.")
    ] = False,
    baseline: Annotated[
        str | None, Option(metavar="FILE", help="Leave out the findings that this file lists.")
    ] = None,
    write_baseline: Annotated[
        str | None, Option(metavar="FILE", help="List today's findings in this file.")
    ] = None,
    allow_empty: Annotated[
        bool, Option("--allow-empty", help="Exit with 0 where there is no policy.")
    ] = False,
    agents: options.Agents = None,
    user: options.User = False,
    config: options.Config = None,
    managed: options.Managed = None,
    format: options.CiFormat = "text",
    pre_commit: options.PreCommit = False,
) -> int:
    """Find what is wrong with a policy."""
    if unsafe and not (fix or diff):
        raise PolicylintError("--unsafe-fixes needs --fix or --diff")
    reading = options.reading_of(user, agents, config, managed)
    checks = _check_ids(select or CHECK_IDS) - _check_ids(ignore or ())
    targets = (
        _hook_targets(paths or [], reading) if pre_commit else find_targets(paths or ["."], reading)
    )
    if not targets:  # `exclude` names them all
        return options.CLEAN
    options.name_guesses(targets)
    request = Request(reading, checks, severity, verify=format in ("json", "sarif") and not diff)
    if baseline or write_baseline:
        request = _with_baselines(request, targets, baseline, write_baseline)
    checked = _checked(targets, request._replace(fix=fix or diff, unsafe=unsafe))
    report, hidden = merged_report(checked, request)
    if not (report.files or report.findings or report.failures):
        if allow_empty:
            return options.CLEAN
        raise reading.project(targets[0]).no_policy_error(targets[0].files)
    if diff:
        code = _print_patch(checked, report, request._replace(unsafe=unsafe))
    else:
        if changes := merged_changes(checked, checked.base):
            write_changes(Workspace.at(checked.base, None), changes)
        _print_fixed("fixed", checked, report)
        if changes:
            checked = _checked(targets, request)
            report, hidden = merged_report(checked, request)
        if write_baseline and not report.failures:  # or what was accepted would be lost
            hidden += len(report.findings)
            report = report.keeping(lambda _: False)
            _write_baseline(write_baseline, checked, hidden)
        _print_report(checked, report, severity, hidden, format)
        code = options.FAILED if report.at_least(fail_on or severity).findings else options.CLEAN
    output.print_failures(report.failures, report.secrets)
    return options.COULD_NOT_RUN if report.failures else code


def _check_ids(texts: Sequence[str]) -> frozenset[str]:
    ids = [name.strip() for text in texts for name in text.split(",")]
    for name in ids:
        if name not in CHECK_IDS:
            raise PolicylintError(f"unknown check {name!r}", help=did_you_mean(name, CHECK_IDS))
    return frozenset(ids)


def _hook_targets(paths: Sequence[str], reading: Reading) -> list[Selection]:
    from policylint.cli.hook import projects_with_deletions

    left = filter(os.path.isdir, projects_with_deletions())
    named = {target.root: target for target in find_targets(paths, reading)}
    excluded = exclusion(os.getcwd(), reading.config)
    return [*(named | {root: Selection(root) for root in left if not excluded(root)}).values()]


def _with_baselines(
    request: Request, targets: Sequence[Selection], to_read: str | None, to_write: str | None
) -> Request:
    from policylint.survey.baseline import read_baseline, require_replaceable

    if to_write:
        require_replaceable(to_write)
    return request._replace(baseline=read_baseline(to_read, targets)) if to_read else request


def _write_baseline(path: str, checked: Survey[CheckedProject], count: int) -> None:
    from policylint.survey.baseline import baseline_text

    reports = ((done.target.root, done.result.report) for done in checked.done)
    write_files({path: baseline_text(path, checked.base, reports).encode()})
    print(Style.of(sys.stderr)(f"wrote {counted(count, 'finding')} to {path}"), file=sys.stderr)


def _checked(targets: Sequence[Selection], request: Request) -> Survey[CheckedProject]:
    with progress_on_stderr("projects") as progress:
        return check_each(targets, request, progress)


def _print_fixed(verb: str, checked: Survey[CheckedProject], report: CheckReport) -> None:
    style = Style.of(sys.stderr, report.secrets)
    for line in (line for done in checked.done for line in done.result.fixed):
        print(style(f"{verb} {line}"), file=sys.stderr)
    for line in (line for done in checked.done for line in done.result.left):
        print(style(f"cannot fix {line}"), file=sys.stderr)


def _print_patch(checked: Survey[CheckedProject], report: CheckReport, request: Request) -> int:
    from policylint.report.patch import render_patch

    here = os.getcwd()
    top = here if os.path.commonpath([here, checked.base]) == here else checked.base
    if changes := merged_changes(checked, top):
        print(render_patch(changes, output.stdout_style(report.secrets)))
        _print_fixed("would fix", checked, report)
        return options.FAILED
    _print_fixed("would fix", checked, report)
    nothing = "nothing to fix"
    if not request.unsafe and report.at_least(request.lowest).findings:
        nothing += " safely; --unsafe-fixes shows the other fixes"
    elif len(report.findings) > len(report.at_least(request.lowest).findings):
        nothing += " among the listed findings; --severity info lists all"
    print(nothing, file=sys.stderr)
    return options.CLEAN


def _print_report(
    checked: Survey[CheckedProject], report: CheckReport, lowest: Severity, hidden: int, format: str
) -> None:
    listed = report.at_least(lowest)
    body: str | Json = listed.to_json() if format == "json" else ""
    if format == "text":
        body = render_check(report, lowest, output.stdout_style(report.secrets), hidden)
    if body and len(checked.targets) == 1:  # a hook's run need not import the rest
        print(body if isinstance(body, str) else json_text(body))
        return
    from policylint.report.ci import digest_of
    from policylint.report.overview import overview_of

    digests = {name: digest_of(own) for name, own in by_project(checked, listed).items()}
    overview = overview_of("check", checked, digests, {})
    output.print_run(checked, digest_of(listed), overview, format, body)
