"""`policylint compile`."""

import sys
from typing import Annotated

from typer import Option

from policylint.cli import options, output
from policylint.edits.compile.ledger import LOCK_FILE
from policylint.edits.compile.result import Compiled
from policylint.edits.files import write_changes
from policylint.model.errors import PolicylintError
from policylint.report.compile_text import render_compile
from policylint.report.patch import render_patch
from policylint.report.style import Style

_FROM = "The agent whose policy to carry over.  [default: the invariants in policylint.yaml]"
_WIDER = "Accept what the target cannot be kept from."
_OPERANDS = "Keep allows such as `cat *` although only the source checks the files that they name."
_BUILTINS = "Write no guards against the target's built-in commands and wrappers, such as `ls`."


def run(
    to: Annotated[options.AgentName, Option(help="The agent whose files to write.")],
    path: options.Path = ".",
    source: Annotated[options.AgentName | None, Option("--from", help=_FROM)] = None,
    write: Annotated[bool, Option("--write", help="Write the files; show no diff.")] = False,
    check: Annotated[bool, Option("--check", help="Exit with 1 if they are out of date.")] = False,
    accept_wider: Annotated[bool, Option("--accept-wider", help=_WIDER)] = False,
    unchecked_operands: Annotated[bool, Option("--unchecked-operands", help=_OPERANDS)] = False,
    keep_builtins: Annotated[bool, Option("--keep-builtins", help=_BUILTINS)] = False,
    config: options.Config = None,
    managed: options.Managed = None,
    format: options.Format = "text",
) -> int:
    """Write a policy, or invariants, in another agent's format."""
    if write and check:
        raise PolicylintError("--write and --check do not go together")
    chosen = {"unchecked_operands": unchecked_operands, "keep_builtins": keep_builtins}
    for name, is_set in chosen.items():
        if is_set and not source:
            raise PolicylintError(f"--{name.replace('_', '-')} needs --from")
    # The files are shared, so no personal layer goes into them.
    project = options.open_project(path, options.reading_of(False, None, config, managed))
    result = project.compile(to.value, source=source.value if source else None, **chosen)
    is_acceptable = result.is_proved or accept_wider
    is_written = write and is_acceptable
    if is_written:
        write_changes(project.workspace, result.files)
    if format == "json":
        output.print_json(result.to_json() | {"written": is_written})
    else:
        style = output.stdout_style(result.secrets)
        shown = [change for change in result.files if change.new.path != LOCK_FILE]
        if shown and not write:
            print(render_patch(shown, style), end="\n\n")
        print(render_compile(result, style), flush=True)
    style = Style.of(sys.stderr, result.secrets)
    print(style(_status(result, write, check, is_acceptable)), file=sys.stderr)
    return options.CLEAN if is_acceptable and not (check and result.files) else options.FAILED


def _status(result: Compiled, write: bool, check: bool, is_acceptable: bool) -> str:
    paths = ", ".join(change.new.path for change in result.files)
    if check and paths:
        return f"out of date: {paths}"
    if not is_acceptable:
        outcome = "nothing was written; " * write
        return f"error: {outcome}pass --accept-wider to accept what is not proved"
    if not paths:
        return "up to date"
    return f"wrote {paths}" if write else f"--write would change {paths}"
