"""`policylint diff`."""

from argparse import ArgumentParser, Namespace

from policylint.cli import options
from policylint.cli.output import print_result
from policylint.model.errors import PolicylintError
from policylint.project import Project, diff
from policylint.proofs.changes import Relation
from policylint.proofs.diff import Diff
from policylint.report.diff_text import render_diff


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "revision",
        nargs="?",
        metavar="REV",
        help="the git revision to compare with (default: HEAD)",
    )
    add("--project", metavar="PATH", help="the project to compare with REV (default: this folder)")
    add("--old", metavar="DIR", help="the project before the change, in place of a revision")
    add("--new", metavar="DIR", help="the project after it")
    add("--fail-on", choices=["wider"], help="exit with 1 if anything is newly permitted")
    options.add_agent(parser)
    options.add_user(parser, default=False)
    options.add_format(parser, *options.CI_FORMATS)


def run(arguments: Namespace) -> int:
    old, new = _projects(arguments)
    if not old.policies:
        new.require_policy()
    result = diff(old, new)
    print_result(result, render_diff, arguments.format, new)
    return _exit_code(result) if arguments.fail_on else options.CLEAN


def _projects(arguments: Namespace) -> tuple[Project, Project]:
    if arguments.old is None and arguments.new is None:
        from policylint.cli.revision import RevisionWorkspace

        new = options.open_project(arguments.project or ".", arguments)
        name = "HEAD" if arguments.revision is None else arguments.revision
        return Project(RevisionWorkspace.of(new.workspace, name), arguments.agent), new
    if arguments.old is None or arguments.new is None:
        raise PolicylintError("--old and --new go together")
    if arguments.revision or arguments.project:
        raise PolicylintError("--old and --new take the place of REV and --project")
    old, new = (options.open_project(path, arguments) for path in (arguments.old, arguments.new))
    return old, new


def _exit_code(result: Diff) -> int:
    verdicts = {agent.verdict for agent in result.results}
    if verdicts & {Relation.WIDER, Relation.MIXED}:
        return options.FAILED
    return options.UNDECIDED if Relation.UNDECIDED in verdicts else options.CLEAN
