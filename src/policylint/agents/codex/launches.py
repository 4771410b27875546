"""The policy of one `codex exec` in CI. It reads the project's `.codex/` only with `--trust`."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from policylint.agents.ci.launch import Flags, Launch, started, unattended
from policylint.agents.codex import AGENT, locations
from policylint.agents.codex.config import merge
from policylint.agents.codex.lowering import lower as lower_files
from policylint.model.finding import Finding, Related, Severity
from policylint.model.policy import Policy
from policylint.model.source import Span
from policylint.syntax.document import Node
from policylint.syntax.excerpt import Excerpt
from policylint.workspace import Workspace

_BYPASS = ("--dangerously-bypass-approvals-and-sandbox", "--yolo")
_UNREAD = ("permission-profile", "--profile", "-p", "--approve-for-me", "--cd", "-C", "codex-home")
_SETTINGS = (
    r"sandbox|approval|permissions|default_permissions|mcp_servers|web_search|features|shell_env"
)
_REFUSED = dict.fromkeys(("-a", "--ask-for-approval"), "remove it: nobody is asked anyway")
_REFUSED["--full-auto"] = "write `--sandbox workspace-write`"
_ADVICE = "use the sandbox `workspace-write`, or `read-only`"


def lower(workspace: Workspace, launch: Launch) -> Policy:
    launch = launch.open_if("allow-users") if launch.action else launch
    flags = Flags(_words(launch))
    layers = locations.layers(workspace) if flags.last("--trust") else ()
    given = merge(_settings(launch, flags, workspace))
    policy = lower_files(
        AGENT, workspace, layers, given, with_rules=not flags.last("--ignore-rules")
    )
    options = [own.values[0] for own in flags.each("-c", "--config") if own.values]
    values = [own for own in options if re.match(_SETTINGS, own.text)]
    values += filter(None, (flags.value("-s", "--sandbox"), launch.inputs.get("sandbox")))
    unmodelled = [*launch.unread(flags, *_UNREAD), *launch.unknown(values)]
    defects = [
        *_refused_flags(launch, flags),
        *(() if layers else _unread_guards(workspace, launch)),
    ]
    return started(unattended(policy), launch, _ADVICE, defects, unmodelled)


def _words(launch: Launch) -> list[Excerpt]:
    arguments = launch.inputs.get("codex-args")
    if arguments is None:
        return [*launch.words]
    if not arguments.text.lstrip().startswith("["):
        return arguments.words(lambda _: None)
    strings = arguments.pieces(r'"(?:[^"\\]|\\.)*"')
    return [word for string in strings for word in string.words(lambda _: None)]


def _settings(launch: Launch, flags: Flags, workspace: Workspace) -> Iterator[Node]:
    """The weakest first."""
    if launch.action or not flags.last("--trust"):
        yield _setting(
            "sandbox_mode", "workspace-write" if launch.action else "read-only", launch.span
        )
    for option in (flag.values[0] for flag in flags.each("-c", "--config") if flag.values):
        key, _, text = option.text.partition("=")
        if option.is_known and re.match(_SETTINGS, key):
            yield _setting(key.strip(), _parsed(text), option.span)
    for flag in flags.each("--full-auto", "--approve-for-me"):
        yield _setting("sandbox_mode", "workspace-write", flag.word.span)
    for mode in (flags.value("-s", "--sandbox"), launch.inputs.get("sandbox")):
        if mode and mode.is_known and mode.text:
            yield _setting("sandbox_mode", mode.text, mode.span)
    if (profile := launch.inputs.get("permission-profile")) and profile.text[:1] == ":":
        yield _setting("default_permissions", profile.text, profile.span)
    if launch.text("safety-strategy") == "read-only":
        yield _setting("sandbox_mode", "read-only", launch.inputs["safety-strategy"].span)
    if added := [flag.values[0] for flag in flags.each("--add-dir") if flag.values]:
        roots = [Node(workspace.places.absolute(own.text), own.span) for own in added]
        inner = Node({"writable_roots": Node(roots, roots[0].span)}, roots[0].span)
        yield Node({"sandbox_workspace_write": inner}, inner.span)
    for flag in flags.each(*_BYPASS):
        yield _setting("sandbox_mode", "danger-full-access", flag.word.span)
        yield _setting("approval_policy", "never", flag.word.span)


def _parsed(text: str) -> Any:
    """What is not TOML is a string."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        return text.strip()


def _setting(key: str, value: Any, span: Span) -> Node:
    def node(own: Any) -> Node:
        if isinstance(own, dict):
            return Node({name: node(member) for name, member in own.items()}, span)
        return Node([*map(node, own)] if isinstance(own, list) else own, span)

    for name in reversed(key.split(".")):
        value = {name: value}
    return node(value)


def _unread_guards(workspace: Workspace, launch: Launch) -> Iterator[Finding]:
    for source in filter(None, map(workspace.read, workspace.find(".codex/rules/*.rules"))):
        if guard := re.search(r"""decision *= *["']forbidden["']""", source.text):
            yield Finding(
                "misplaced-setting",
                Severity.WARNING,
                "the project's rules forbid nothing here: Codex does not trust a fresh checkout",
                launch.span,
                related=(Related(source.span(*guard.span()), "not read in this job"),),
                help="pass `--trust`, if the job checks out only reviewed code",
            )
            return


def _refused_flags(launch: Launch, flags: Flags) -> Iterator[Finding]:
    """A job that names its version of Codex may have one that still takes them."""
    start = next((word.offsets[0] for word in launch.words if word.text in ("exec", "e")), 0)
    is_pinned = launch.text("codex-version") or re.search(r"codex@[\d$]", launch.span.source.text)
    for flag in () if is_pinned else flags.each(*_REFUSED):
        if flag.word.offsets[0] > start or flag.word.text == "--full-auto":
            message = f"`codex exec` has no `{flag.word.text}`, and refuses to start"
            help = _REFUSED[flag.word.text]
            yield Finding("misplaced-setting", Severity.WARNING, message, flag.word.span, help=help)
