"""`policylint replay`."""

from typing import Annotated

from typer import Argument, Option

from policylint.cli import options, output
from policylint.model.errors import PolicylintError
from policylint.project import Project
from policylint.replay.run import replay
from policylint.replay.transcripts import expanded, transcripts_of, usual_folders
from policylint.report.progress import progress_on_stderr
from policylint.report.replay_text import render_replay

_TRANSCRIPT = "A transcript of Claude Code or Codex, or a folder of them.  [default: the project's]"
_AGENT = "Decide with this agent's policy. Repeatable.  [default: the transcript's agent]"


def run(
    transcripts: Annotated[
        list[str] | None, Argument(metavar="[TRANSCRIPT]...", help=_TRANSCRIPT)
    ] = None,
    path: options.ProjectPath = ".",
    agents: Annotated[list[options.AgentName] | None, Option("--agent", help=_AGENT)] = None,
    top: Annotated[int, Option(min=0, metavar="N", help="How many prompts to list.")] = 10,
    user: options.User = True,
    config: options.Config = None,
    managed: options.Managed = None,
    format: options.Format = "text",
) -> int:
    """Show what a policy would have done with the actions in transcripts."""
    reading = options.reading_of(user, agents, config, managed)
    project = options.open_project(path, reading)
    paths = expanded(transcripts or ()) or _own_transcripts(project)
    with progress_on_stderr("actions") as progress:
        names = list(reading.agents or ())
        result = replay(project, paths, agents=names, top=top, progress=progress)
    if format == "json":
        output.print_json(result.to_json())
    else:
        print(render_replay(result, output.stdout_style(result.secrets)))
    return options.FAILED if any(own.breaches for own in result.results) else options.CLEAN


def _own_transcripts(project: Project) -> list[str]:
    root, home = project.workspace.stored
    if paths := transcripts_of(root, home):
        return paths
    help = f"looked in {' and '.join(usual_folders(home))}; or name a transcript"
    raise PolicylintError(f"no transcript of a session in {root}", help=help)
