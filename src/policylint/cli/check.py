"""`policylint check`."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from policylint.cli import options
from policylint.model.finding import CHECK_IDS, Severity
from policylint.report.check_text import render_check
from policylint.report.style import Style
from policylint.syntax.document import did_you_mean


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    severities = [severity.value for severity in Severity]
    add("paths", nargs="*", default=["."], metavar="PATH", help="a project folder or a policy file")
    add("--severity", choices=severities, default="warning", help="the lowest to list")
    add("--fail-on", choices=severities, help="the lowest that exits with 1 (default: --severity)")
    for flag, help in (("--select", "run only"), ("--ignore", "skip")):
        help += " these checks (repeatable, or separated by commas)"
        add(flag, action="extend", type=_check_ids, default=[], metavar="CHECK", help=help)
    options.add_agent(parser)
    options.add_user(parser, default=False)
    options.add_format(parser)


def _check_ids(text: str) -> list[str]:
    ids = [name.strip() for name in text.split(",")]
    for name in ids:
        if name not in CHECK_IDS:
            raise ArgumentTypeError(f"unknown check {name!r}; {did_you_mean(name, CHECK_IDS)}")
    return ids


def run(arguments: Namespace) -> int:
    checks = set(arguments.select or CHECK_IDS) - set(arguments.ignore)
    project = options.open_project(arguments.paths[0], arguments)
    project.require_policy()
    report = project.check(checks=checks, fixes=arguments.format == "json")
    lowest = Severity(arguments.severity)
    if arguments.format == "json":
        options.print_json(report.at_least(lowest).to_json())
    else:
        print(render_check(report, lowest, options.stdout_style(report.secrets)))
    for failure in report.failures:
        print(Style.of(sys.stderr, report.secrets)(f"internal error: {failure}"), file=sys.stderr)
    if report.failures:
        return options.COULD_NOT_RUN
    failing = report.at_least(Severity(arguments.fail_on or lowest)).findings
    return options.FAILED if failing else options.CLEAN
