"""The policy of one start of Claude Code in CI.

Nobody has trusted the checkout, so of the project's settings the allows and the additional folders
do not count. Its guards, mode, hooks and sandbox do. The local file may not be committed, so its
guards are not relied on.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from policylint.agents.ci.launch import Launch, refusal, started, switch
from policylint.agents.claude import files
from policylint.agents.claude.defects.reporting import rule_findings
from policylint.agents.claude.launch_flags import LaunchFlags
from policylint.agents.claude.lowering import Lowering
from policylint.agents.claude.modes import PermissionMode, is_ruled_out
from policylint.agents.claude.rule_text import NOWHERE, Written, parse_rule
from policylint.agents.claude.schema import faults_in
from policylint.agents.claude.settings import Layer, Settings, parse_layer, read_layers
from policylint.agents.claude.tools import TOOLS
from policylint.agents.documents import read_json
from policylint.model.action import Decision
from policylint.model.errors import ParseError
from policylint.model.policy import Policy, Unmodelled
from policylint.model.rule import Origin, Role, Scope
from policylint.model.suggest import closest
from policylint.syntax.document import Node
from policylint.syntax.excerpt import Excerpt
from policylint.workspace import Workspace

_NOBODY = Origin("in CI nobody answers a prompt", Decision.DENY)
_MODES = ("default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions")
_UNREAD = ("--permission-prompt-tool", "--plugin-dir", "--plugin-url", "--agents", "plugins")
_ADVICE = 'allow only the commands that the job needs, as in --allowedTools "Bash(gh pr view *)"'
# What the action allows when it answers a mention, or tracks its progress.
_ANSWERING = "Read mcp__github_comment__update_claude_comment mcp__github_ci"
_COMMITTING = ("git add:*", "git commit:*", "git rm:*", "/action/scripts/git-push.sh:*")


def lower(workspace: Workspace, launch: Launch) -> Policy:
    if launch.action and "base-action" not in launch.action:
        launch = launch.open_if("allowed_non_write_users")
    return _Start(workspace, launch).policy()


class _Start:
    def __init__(self, workspace: Workspace, launch: Launch) -> None:
        self.workspace, self.launch = workspace, launch
        self.given = LaunchFlags(launch)
        self.flags = self.given.flags
        self.defects = self.given.defects
        self.unmodelled = [*launch.unread(self.flags, *_UNREAD), *launch.unknown(self.given.lists)]
        self.loads = True

    def policy(self) -> Policy:
        flags, launch = self.flags, self.launch
        layers = [*self._layers()]
        lowering = Lowering(self.workspace, layers, trusted=False, bare=bool(flags.last("--bare")))
        named = (value for flag in flags.each("--add-dir") for value in flag.values)
        folders = [(own.text, switch(f"--add-dir {own.text}", own.span)) for own in named]
        configs = [value for flag in flags.each("--mcp-config") for value in flag.values]
        tables = [root.get("mcpServers") for root in map(self._servers, configs) if root]
        prompt = re.match(
            r"\s*/([\w:-]+)",
            launch.text("prompt") or " ".join(w.text for w in launch.words if w.text[:1] == "/"),
        )
        agent = flags.value("--agent")
        policy, flaws = lowering.launched(
            [*self.given.rules, *self._withheld(), *self._of_action()],
            self._mode(lowering.settings, lowering.first_mode)._replace(unattended=_NOBODY),
            folders,
            tables,
            agent=agent.text if agent else None,
            skill=prompt[1] if prompt else None,
        )
        policy = replace(policy, loads=self.loads)
        self.defects += (*lowering.defects_of(policy), *rule_findings(flaws, policy))
        return started(policy, launch, _ADVICE, self.defects, self.unmodelled)

    def _layers(self) -> Iterator[Layer]:
        """The action writes its `settings` to the user's file."""
        chosen = self.flags.value("--setting-sources")
        sources = chosen.text.split(",") if chosen else ["local", "project", "user"]
        yield from self._layer(self.flags.value("--settings"), Scope.LAUNCH)
        yield from (own for own in read_layers(self.workspace) if own.scope in sources)
        if "user" in sources:
            yield from self._layer(self.launch.inputs.get("settings"), Scope.USER)

    def _layer(self, given: Excerpt | None, scope: Scope) -> Iterator[Layer]:
        if given is None or not given.text.strip():
            return
        if not given.text.lstrip().startswith("{"):
            if source := self.workspace.read(given.text.strip()):
                yield parse_layer(source, scope)
            else:
                reason = "the project does not hold this file of settings"
                self.unmodelled.append(Unmodelled(given.text.strip(), given.span, reason))
            return
        try:
            root = given.json()
        except ParseError as error:
            if given.is_known:
                self._refuse(
                    f"its settings are not JSON: {error.message}", given, error.help, error
                )
            self.unmodelled += self.launch.unknown([given])
            return
        parts = (root.get(key) for key in ("permissions", "sandbox", "hooks"))
        spans = [part.span for part in parts if part]
        unknown = self.launch.unknown([given])
        self.unmodelled += (
            u for u in unknown if any(s.start <= u.span.start < s.end for s in spans)
        )
        yield Layer(scope, root.span.source, root, tuple(faults_in(root)) if given.is_known else ())

    def _servers(self, given: Excerpt) -> Node | None:
        try:
            return given.json() if "{" in given.text else read_json(self.workspace, given.text)
        except ParseError:
            return None

    def _mode(self, settings: Settings, configured: PermissionMode) -> PermissionMode:
        skipping, named = (
            self.flags.last("--dangerously-skip-permissions"),
            self.flags.last("--permission-mode"),
        )
        if skipping and not is_ruled_out("bypassPermissions", settings):
            return PermissionMode(
                "bypassPermissions", switch(skipping.word.text, skipping.word.span)
            )
        if named and named.values:
            name = named.values[0].text
            self.unmodelled += self.launch.unknown(named.values[:1])
            if name in _MODES and not is_ruled_out(name, settings):
                return PermissionMode(name, switch(f"--permission-mode {name}", named.span))
            if name not in _MODES and named.values[0].is_known:
                like = closest(name, _MODES)
                help = f"write `{like}`" if like else f"choose from {', '.join(_MODES)}"
                self._refuse(f"there is no mode `{name}`", named.values[0], help)
        if self._answers:
            return PermissionMode("acceptEdits", Origin("the action accepts edits", Decision.ALLOW))
        return configured

    @property
    def _answers(self) -> bool:
        launch = self.launch
        is_told = launch.text("prompt") or launch.text("mode") == "agent"
        is_main = launch.action and "base-action" not in launch.action
        return bool(is_main) and (not is_told or launch.text("track_progress") not in ("", "false"))

    def _of_action(self) -> Iterator[Written]:
        signs = self.launch.text("use_commit_signing") == "true" and not self.launch.text(
            "ssh_signing_key"
        )
        texts = ["mcp__github_file_ops"] if signs else [f"Bash({own})" for own in _COMMITTING]
        for text in (*_ANSWERING.split(), *texts) if self._answers else ():
            origin = Origin(f"the action allows {text}", Decision.ALLOW)
            yield parse_rule(text, Decision.ALLOW, Scope.BUILTIN, NOWHERE)._replace(origin=origin)

    def _withheld(self) -> Iterator[Written]:
        flag = self.flags.last("--tools")
        kept = re.findall(r"\w+", " ".join(value.text for value in flag.values)) if flag else []
        if flag and "default" not in kept and all(value.is_known for value in flag.values):
            text = "a tool that --tools leaves out"
            origin = Origin(text, Decision.DENY, Role.SETTING, Scope.LAUNCH, flag.word.span)
            yield from (Written(origin, flag.word.span, n, None) for n in TOOLS if n not in kept)

    def _refuse(
        self, cause: str, at: Excerpt, help: str | None, error: ParseError | None = None
    ) -> None:
        self.defects.append(refusal(files.TITLE, cause, (error and error.span) or at.span, help))
        self.loads = False
