"""The policy of one start of Gemini CLI in CI. The vendor's action always passes `--yolo`."""

from dataclasses import replace

from policylint.agents.ci.launch import Flags, Launch, started, switch, unattended
from policylint.agents.gemini import PROJECT_SETTINGS
from policylint.agents.gemini.configuration import Configuration
from policylint.agents.gemini.lowering import lower_main
from policylint.agents.gemini.settings import Layer, Settings, refusal
from policylint.model.errors import ParseError
from policylint.model.policy import Policy
from policylint.model.rule import Scope
from policylint.syntax.document import Node
from policylint.syntax.excerpt import Excerpt
from policylint.syntax.nodes import require_object
from policylint.workspace import Workspace

_UNREAD = ("--policy", "--admin-policy", "--include-directories", "--extensions", "extensions")
_ADVICE = 'list what the job needs in its settings, as in "tools": {"core": ["read_file"]}'


def lower(workspace: Workspace, launch: Launch) -> Policy:
    flags = Flags(launch.words)
    given = launch.inputs.get("settings") if launch.text("settings") else None
    if given:  # the action writes it over the project's
        workspace = workspace.with_files({PROJECT_SETTINGS: None})
    unknown = [*launch.unread(flags, *_UNREAD)]
    layers, fatal = [], []
    try:
        layers += [Layer(require_object(given.json(comments=True)), Scope.LAUNCH)] if given else []
    except ParseError as error:
        fatal += [refusal(error)] if given and given.is_known else []
        unknown += launch.unknown([given])
    for root, _ in layers:
        tools = root.get("tools")
        places = range(tools.span.start, tools.span.end) if tools else ()
        unknown += (own for own in launch.unknown([given]) if own.span.start in places)
    lists = [value for flag in flags.each("--allowed-tools") for value in flag.values]
    layers += [_allowing(lists)] if lists else []
    settings = Settings(workspace, layers)
    settings.fatal += fatal
    _choose_mode(settings, launch, flags)
    policy = lower_main(Configuration(workspace, settings))
    # A prompt is a refusal here anyway, and whoever lists a server means its tools to run.
    kept = (own for own in policy.defects if not own.check.startswith("overbroad"))
    unknown += launch.unknown([*lists, flags.value("--approval-mode")])
    return started(unattended(replace(policy, defects=tuple(kept))), launch, _ADVICE, (), unknown)


def _allowing(lists: list[Excerpt]) -> Layer:
    names = [
        Node(own.text, own.span)
        for value in lists
        for own in value.pieces(r"[^,\s](?:[^,]*[^,\s])?")
    ]
    span = lists[0].span
    tools = Node({"allowed": Node(names, span)}, span)
    return Layer(Node({"tools": tools}, span), Scope.LAUNCH)


def _choose_mode(settings: Settings, launch: Launch, flags: Flags) -> None:
    settings.is_headless = True
    mode, yolo = flags.last("--approval-mode"), flags.last("--yolo", "-y")
    name = mode.values[0].text if mode and mode.values else None
    if launch.action:
        settings.mode, settings.mode_origin = "yolo", switch("the action's --yolo", launch.span)
    elif yolo:
        settings.mode, settings.mode_origin = "yolo", switch(yolo.word.text, yolo.word.span)
    elif mode and name in ("yolo", "auto_edit", "plan", "default"):
        settings.mode = "autoEdit" if name == "auto_edit" else name
        settings.mode_origin = switch(f"--approval-mode {name}", mode.span)
