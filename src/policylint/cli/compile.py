"""`policylint compile`."""

import sys
from argparse import ArgumentParser, Namespace

from policylint.agents import AGENT_NAMES
from policylint.cli import options
from policylint.edits.compile.ledger import LOCK_FILE
from policylint.edits.compile.result import Compiled
from policylint.edits.files import write_changes
from policylint.model.errors import PolicylintError
from policylint.project import Project
from policylint.report.compile_text import render_compile
from policylint.report.patch import render_patch
from policylint.report.style import Style


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", default=".", metavar="PATH", help="the project (default: this folder)")
    add("--to", required=True, choices=AGENT_NAMES, help="the agent whose files to write")
    help = "the agent whose policy to carry over (default: the invariants in policylint.yaml)"
    add("--from", dest="source", choices=AGENT_NAMES, help=help)
    add_one = parser.add_mutually_exclusive_group().add_argument
    add_one("--write", action="store_true", help="write the files, in place of showing a diff")
    add_one("--check", action="store_true", help="exit with 1 if the files are not up to date")
    add("--accept-wider", action="store_true", help="accept what the target cannot be kept from")
    help = "keep allows such as `cat *` although only the source checks the files that they name"
    add("--unchecked-operands", action="store_true", help=help)
    help = "write no guards against the target's built-in commands and wrappers, such as `ls`"
    add("--keep-builtins", action="store_true", help=help)
    options.add_format(parser)
    parser.set_defaults(user=False)  # the files are shared, so no personal layer goes into them


def run(arguments: Namespace) -> int:
    project = options.open_project(arguments.path, arguments)
    result = _compiled(project, arguments)
    is_acceptable = result.is_proved or arguments.accept_wider
    is_written = arguments.write and is_acceptable
    if is_written:
        write_changes(project.workspace, result.files)
    if arguments.format == "json":
        options.print_json(result.to_json() | {"written": is_written})
    else:
        style = options.stdout_style(result.secrets)
        shown = [change for change in result.files if change.new.path != LOCK_FILE]
        if shown and not arguments.write:
            print(render_patch(shown, style), end="\n\n")
        print(render_compile(result, style), flush=True)
    style = Style.of(sys.stderr, result.secrets)
    print(style(_status(result, arguments, is_acceptable)), file=sys.stderr)
    has_drifted = arguments.check and result.files
    return options.CLEAN if is_acceptable and not has_drifted else options.FAILED


def _compiled(project: Project, arguments: Namespace) -> Compiled:
    chosen = {name: getattr(arguments, name) for name in ("unchecked_operands", "keep_builtins")}
    for name, is_set in chosen.items():
        if is_set and not arguments.source:
            raise PolicylintError(f"--{name.replace('_', '-')} needs --from")
    return project.compile(arguments.to, source=arguments.source, **chosen)


def _status(result: Compiled, arguments: Namespace, is_acceptable: bool) -> str:
    paths = ", ".join(change.new.path for change in result.files)
    if arguments.check and paths:
        return f"out of date: {paths}"
    if not is_acceptable:
        outcome = "nothing was written; " * arguments.write
        return f"error: {outcome}pass --accept-wider to accept what is not proved"
    if not paths:
        return "up to date"
    return f"wrote {paths}" if arguments.write else f"--write would change {paths}"
