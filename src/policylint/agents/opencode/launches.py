"""The policy of one start of OpenCode in CI. It rejects each prompt, unless told to approve."""

from collections.abc import Iterator

from policylint.agents.ci.launch import Flags, Launch, refusal, started, unattended
from policylint.agents.opencode import AGENT
from policylint.agents.opencode.policies import policies_of
from policylint.agents.opencode.reading import ConfigReader
from policylint.model.action import Decision
from policylint.model.errors import ParseError
from policylint.model.finding import Finding
from policylint.model.policy import Policy, Unmodelled
from policylint.syntax.document import Node
from policylint.workspace import Workspace

_APPROVING = ("--auto", "--yolo", "--dangerously-skip-permissions")
_ADVICE = (
    """set OPENCODE_PERMISSION for the step, as in '{"bash": {"*": "deny", "gh *": "allow"}}'"""
)


def lower(workspace: Workspace, launch: Launch) -> Policy:
    """The action turns away whoever cannot write to the repository."""
    launch = launch._replace(outsiders=None) if launch.action else launch
    flags = Flags(launch.words)
    unmodelled = [*launch.unread(flags, "--dir", "--attach")]
    defects: list[Finding] = []
    agent = flags.value("--agent") or launch.inputs.get("agent")
    reading = ConfigReader(workspace, [*_configs(launch, defects, unmodelled)])
    policy = policies_of(reading, agent.text if agent else None)[0]
    answer = Decision.ALLOW if flags.last(*_APPROVING) else Decision.DENY
    unmodelled += launch.unknown([agent])
    return started(unattended(policy, answer), launch, _ADVICE, defects, unmodelled)


def _configs(
    launch: Launch, defects: list[Finding], unmodelled: list[Unmodelled]
) -> Iterator[Node]:
    for name in ("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"):
        if path := launch.variables.get(name):
            unmodelled.append(
                Unmodelled(name, path.span, f"{name} names settings that are not read")
            )
    for name in ("OPENCODE_CONFIG_CONTENT", "OPENCODE_PERMISSION"):
        given = launch.variables.get(name)
        if given is None or not given.text.strip():
            continue
        try:
            root = given.json(comments=True)
        except ParseError as error:
            root = Node(None, given.span)
            if given.is_known:
                cause = f"{name} is not JSON: {error.message}"
                defects.append(refusal(AGENT.title, cause, error.span or given.span, error.help))
        if root.value is None or name == "OPENCODE_PERMISSION":
            unmodelled += launch.unknown([given])
        if root.value is not None:
            yield Node({"permission": root}, root.span) if name == "OPENCODE_PERMISSION" else root
