"""`policylint replay`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from policylint.agents import AGENT_NAMES
from policylint.cli import options
from policylint.model.errors import PolicylintError
from policylint.project import Project
from policylint.replay.run import replay
from policylint.replay.transcripts import expanded, transcripts_of, usual_folders
from policylint.report.progress import progress_on_stderr
from policylint.report.replay_text import render_replay


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    help = "a transcript of Claude Code or Codex, or a folder of them (default: the project's)"
    add("transcripts", nargs="*", metavar="TRANSCRIPT", help=help)
    add("--project", default=".", metavar="PATH", help="the project (default: this folder)")
    help = "decide with this agent's policy (repeatable; default: that of the transcript's agent)"
    add("--agent", action="append", choices=AGENT_NAMES, help=help)
    add("--top", type=_count, default=10, metavar="N", help="prompts to list (default: 10)")
    options.add_user(parser, default=True)
    options.add_format(parser)


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a count")
    return int(text)


def run(arguments: Namespace) -> int:
    project = options.open_project(arguments.project, arguments)
    paths = expanded(arguments.transcripts) or _own_transcripts(project)
    with progress_on_stderr("actions") as progress:
        agents = arguments.agent or ()
        result = replay(project, paths, agents=agents, top=arguments.top, progress=progress)
    if arguments.format == "json":
        options.print_json(result.to_json())
    else:
        print(render_replay(result, options.stdout_style(result.secrets)))
    return options.FAILED if any(own.breaches for own in result.results) else options.CLEAN


def _own_transcripts(project: Project) -> list[str]:
    root, home = project.workspace.stored
    if paths := transcripts_of(root, home):
        return paths
    help = f"looked in {' and '.join(usual_folders(home))}; or name a transcript"
    raise PolicylintError(f"no transcript of a session in {root}", help=help)
