"""`policylint explain`."""

import os
from typing import Annotated

from typer import Argument, Option

from policylint.cli import options, output
from policylint.model.action import Action, Kind
from policylint.model.errors import PolicylintError
from policylint.report.explain_text import render_explanation


def run(
    shell: Annotated[
        list[str] | None,
        Argument(metavar="[ACTION]", help="A shell line, in quotes. It is not run."),
    ] = None,
    read: Annotated[str | None, Option(metavar="PATH", help="Reading a file.")] = None,
    write: Annotated[str | None, Option(metavar="PATH", help="Writing a file.")] = None,
    fetch: Annotated[str | None, Option(metavar="URL", help="Fetching a page.")] = None,
    mcp: Annotated[str | None, Option(metavar="SERVER/TOOL", help="Calling an MCP tool.")] = None,
    tool: Annotated[str | None, Option(metavar="NAME", help="Calling any other tool.")] = None,
    path: options.ProjectPath = ".",
    agents: options.Agents = None,
    user: options.User = True,
    config: options.Config = None,
    managed: options.Managed = None,
    format: options.Format = "text",
) -> int:
    """Show what an agent would do with an action, and which rule decides."""
    given = [(Kind.SHELL, word) for word in shell or ()]
    others = {Kind.READ: read, Kind.WRITE: write, Kind.FETCH: fetch, Kind.MCP: mcp, Kind.TOOL: tool}
    given += [(kind, value) for kind, value in others.items() if value is not None]
    if len(given) != 1:
        help = (
            "put the whole command line in quotes, or use --read, --write, --fetch, --mcp or --tool"
        )
        raise PolicylintError("give one action", help=help)
    action = Action.typed(*given[0])
    project = options.open_project(path, options.reading_of(user, agents, config, managed))
    places, folder = project.workspace.places, os.path.abspath(path)
    if action.kind.is_path and folder != places.root and os.path.isdir(folder):
        action = places.action(action.kind, places._replace(root=folder).absolute(action.value))
    if not agents:
        project.require_policy()
    is_personal = all(file.startswith(("/", "~/")) for file in project.files)
    if project.policies and is_personal and not project.workspace.stand_ins:
        options.note(f"no project in or above {places.root}, so your own files decide alone")
    explanation = project.explain(action)
    if format == "json":
        output.print_json(explanation.to_json())
    else:
        print(render_explanation(explanation, output.stdout_style(explanation.secrets)))
    return options.CLEAN
