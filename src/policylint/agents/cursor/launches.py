"""The policy of one start of the Cursor CLI in CI. `--force` allows whatever is not denied."""

from policylint.agents.ci.launch import Flags, Launch, started, switch, unattended
from policylint.agents.cursor.cli import load_cli
from policylint.agents.cursor.programs import with_programs
from policylint.model.policy import Policy
from policylint.workspace import Workspace

_ADVICE = "remove it, and allow what the job needs in .cursor/cli.json"


def lower(workspace: Workspace, launch: Launch) -> Policy:
    flags = Flags(launch.words)
    force = flags.last("--force", "-f", "--yolo")
    policy = load_cli(workspace, switch(force.word.text, force.word.span) if force else None)
    policy = next(iter(with_programs([policy], workspace)), policy)
    unmodelled = launch.unread(flags, "--workspace", "--sandbox")
    return started(unattended(policy), launch, _ADVICE, (), unmodelled)
