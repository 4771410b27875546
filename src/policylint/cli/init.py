"""`policylint init`."""

from argparse import ArgumentParser, Namespace

from policylint.cli import options
from policylint.config import CONFIG_FILE
from policylint.edits.files import write_atomically
from policylint.model.errors import PolicylintError
from policylint.proofs.starter import starter


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", default=".", metavar="PATH", help="a project folder or a policy file")
    add("--stdout", action="store_true", help=f"print the text, and leave {CONFIG_FILE} alone")
    options.add_agent(parser)


def run(arguments: Namespace) -> int:
    arguments.user = False  # the file is for CI, which has no user's layers
    project = options.open_project(arguments.path, arguments)
    workspace = project.workspace
    if workspace.exists(CONFIG_FILE) and not arguments.stdout:
        raise PolicylintError(f"{CONFIG_FILE} already exists", help="--stdout prints a fresh one")
    project.require_policy()
    written = starter(project.policies, project.catalog, workspace, project.secrets)
    if arguments.stdout:
        print(written.text, end="")
        return options.CLEAN
    write_atomically(workspace.on_disk(CONFIG_FILE), written.text.encode())
    print(f"Wrote {CONFIG_FILE}: {written.held} switched on, {written.broken} commented out.")
    if written.held:
        print("Next, run `policylint prove`, here and in CI.")
    else:
        print("Nothing holds yet. Each entry shows the action that breaks it.")
    return options.CLEAN
