"""`policylint repair`."""

from argparse import ArgumentParser, Namespace

from policylint.cli import options
from policylint.edits.files import write_changes
from policylint.edits.repair.run import repair
from policylint.proofs.verdicts import Verdict
from policylint.report.progress import progress_on_stderr
from policylint.report.repair_text import render_repair


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", default=".", metavar="PATH", help="a project folder or a policy file")
    add("--write", action="store_true", help="apply the edit")
    help = "repair for this in place of policylint.yaml's invariants (repeatable)"
    add("--assert", dest="assertions", action="append", metavar="TEXT", help=help)
    options.add_agent(parser)
    options.add_user(parser, default=False)
    options.add_format(parser)


def run(arguments: Namespace) -> int:
    project = options.open_project(arguments.path, arguments)
    with progress_on_stderr("round(s) done") as progress:
        result = repair(project, arguments.assertions, lambda done: progress(done, None))
    if arguments.write:
        write_changes(project.workspace, result.files)
    if arguments.format == "json":
        options.print_json({**result.to_json(), "written": arguments.write and bool(result.files)})
    else:
        print(render_repair(result, options.stdout_style(result.secrets), written=arguments.write))
    # As with `prove`, the code speaks of the files as they are left.
    if result.verdict is Verdict.REFUTED or (result.files and not arguments.write):
        return options.FAILED
    return options.CLEAN if result.verdict is Verdict.PROVED else options.UNDECIDED
