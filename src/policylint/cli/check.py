"""`policylint check`."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from policylint.checks.report import CheckReport
from policylint.cli import options
from policylint.edits.files import write_atomically, write_changes
from policylint.model.errors import PolicylintError
from policylint.model.finding import CHECK_IDS, Severity
from policylint.report.check_text import render_check
from policylint.report.progress import progress_on_stderr
from policylint.report.style import Style, counted
from policylint.survey.baseline import baseline_text, read_baseline
from policylint.survey.discovery import base_of, find_targets
from policylint.survey.run import Request, Surveyed, survey
from policylint.syntax.document import did_you_mean
from policylint.workspace import Workspace


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    severities = [severity.value for severity in Severity]
    add("paths", nargs="*", default=["."], metavar="PATH", help="a project folder or a policy file")
    add("--severity", choices=severities, default="warning", help="the lowest to list")
    add("--fail-on", choices=severities, help="the lowest that exits with 1 (default: --severity)")
    for flag, help in (("--select", "run only"), ("--ignore", "skip")):
        help += " these checks (repeatable, or separated by commas)"
        add(flag, action="extend", type=_check_ids, default=[], metavar="CHECK", help=help)
    add("--fix", action="store_true", help="apply the fixes that change no decision")
    add("--unsafe-fixes", action="store_true", help="with --fix or --diff: also those that do")
    add("--diff", action="store_true", help="show the fixes as a patch, and write nothing")
    add("--baseline", metavar="FILE", help="leave out the findings that this file lists")
    add("--write-baseline", metavar="FILE", help="list today's findings in this file")
    add("--allow-empty", action="store_true", help="exit with 0 where there is no policy")
    options.add_agent(parser)
    options.add_user(parser, default=False)
    options.add_format(parser, *options.CI_FORMATS)


def _check_ids(text: str) -> list[str]:
    ids = [name.strip() for name in text.split(",")]
    for name in ids:
        if name not in CHECK_IDS:
            raise ArgumentTypeError(f"unknown check {name!r}; {did_you_mean(name, CHECK_IDS)}")
    return ids


def run(arguments: Namespace) -> int:
    request = _request(arguments)
    known = read_baseline(arguments.baseline) if arguments.baseline else frozenset()
    targets = find_targets(arguments.paths)
    if not targets:  # `exclude` names them all
        return options.CLEAN
    with progress_on_stderr("projects") as progress:
        result = survey(targets, request, progress)
    report, base = result.report, base_of(targets)
    if not (report.files or report.findings or report.failures or result.changes):
        if arguments.allow_empty:
            return options.CLEAN
        raise options.project_of(targets[0], arguments).no_policy_error(targets[0].files)
    style = Style.of(sys.stderr, report.secrets)
    if arguments.diff:
        code = _print_patch(result, unsafe=arguments.unsafe_fixes)
    else:
        write_changes(Workspace.at(base, request.home), result.changes)
        for line in result.fixed:
            print(style(f"fixed {line}"), file=sys.stderr)
        if arguments.write_baseline:
            write_atomically(arguments.write_baseline, baseline_text(report).encode())
            known = frozenset(finding.fingerprint for finding in report.findings)
            written = f"wrote {counted(len(known), 'finding')} to {arguments.write_baseline}"
            print(style(written), file=sys.stderr)
        code = _print_report(report, known, base, arguments)
    for failure in report.failures:
        print(f"{style('error:', 'red')} {style(failure)}", file=sys.stderr)
    return options.COULD_NOT_RUN if report.failures else code


def _request(arguments: Namespace) -> Request:
    fix = arguments.fix or arguments.diff
    if arguments.unsafe_fixes and not fix:
        raise PolicylintError("--unsafe-fixes needs --fix or --diff")
    return Request(
        checks=frozenset(arguments.select or CHECK_IDS) - set(arguments.ignore),
        lowest=Severity(arguments.severity),
        home=options.home_of(arguments),
        agents=arguments.agent,
        verify=arguments.format in ("json", "sarif") and not arguments.diff,
        fix=fix,
        unsafe=arguments.unsafe_fixes,
    )


def _print_patch(result: Surveyed, *, unsafe: bool) -> int:
    from policylint.report.patch import render_patch

    secrets = result.report.secrets
    style = Style.of(sys.stderr, secrets)
    if result.changes:
        print(render_patch(result.changes, options.stdout_style(secrets)))
    nothing = "nothing to fix"
    if not unsafe and any(f.severity is not Severity.INFO for f in result.report.findings):
        nothing += " without changing a decision; --unsafe-fixes shows the fixes that do"
    lines = [f"would fix {line}" for line in result.fixed] or [nothing]
    print("\n".join(style(line) for line in lines), file=sys.stderr)
    return options.FAILED if result.changes else options.CLEAN


def _print_report(
    whole: CheckReport, known: frozenset[str], base: str, arguments: Namespace
) -> int:
    report = whole.keeping(lambda finding: finding.fingerprint not in known)
    lowest = Severity(arguments.severity)
    if arguments.format == "text":
        hidden = len(whole.findings) - len(report.findings)
        print(render_check(report, lowest, options.stdout_style(report.secrets), hidden))
    elif arguments.format == "json":
        options.print_json(report.at_least(lowest).to_json())
    else:
        options.print_for_ci(report.at_least(lowest), arguments.format, base)
    failing = report.at_least(Severity(arguments.fail_on or lowest)).findings
    return options.FAILED if failing else options.CLEAN
