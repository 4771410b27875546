"""`policylint explain`."""

from argparse import ArgumentParser, Namespace

from policylint.cli import options
from policylint.model.action import Action, Kind
from policylint.report.explain_text import render_explanation


def configure(parser: ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("shell", nargs="?", metavar="ACTION", help="a shell line, in quotes; it is not run")
    add("--read", metavar="PATH", help="reading a file")
    add("--write", metavar="PATH", help="writing a file")
    add("--fetch", metavar="URL", help="fetching a page")
    add("--mcp", metavar="SERVER/TOOL", help="calling an MCP tool")
    add("--tool", metavar="NAME", help="calling any other tool")
    parser.add_argument("--project", default=".", metavar="PATH", help="default: this folder")
    options.add_agent(parser)
    options.add_user(parser, default=True)
    options.add_format(parser)


def run(arguments: Namespace) -> int:
    kind = next(kind for kind in Kind if getattr(arguments, kind) is not None)
    action = Action.typed(kind, getattr(arguments, kind))
    project = options.open_project(arguments.project, arguments)
    if not arguments.agent:
        project.require_policy()
    explanation = project.explain(action)
    if arguments.format == "json":
        options.print_json(explanation.to_json())
    else:
        print(render_explanation(explanation, options.stdout_style(explanation.secrets)))
    return options.CLEAN
