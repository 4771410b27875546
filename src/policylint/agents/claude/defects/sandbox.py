"""Findings for sandbox settings that do not do what they say."""

import re
from collections.abc import Iterator

from policylint.agents.claude.defects.misplaced import proper_place
from policylint.agents.claude.known_keys import REMARK, UNDERSTOOD
from policylint.agents.claude.settings import Setting, Settings
from policylint.agents.defects import as_one
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.source import Edit
from policylint.syntax.json_edit import Addition, edit_json
from policylint.syntax.nodes import key_of, members

_GUARDS = ("filesystem", "network", "allowUnsandboxedCommands", "failIfUnavailable", "credentials")
_RUNS_ANYTHING = (
    r"(?:(?:ba|z|da)?sh|env|xargs|python3?|node|perl|ruby|npx|uv run)(?: -[ce])?[ :]?\*|\*"
)
# Programs that are of use with no arguments.
_RUN_BARE = ("make", "pytest", "tox", "nox", "yarn", "tsc", "jest", "vitest", "rake", "just")


def sandbox_findings(settings: Settings) -> Iterator[Finding]:
    yield from _not_enabled(settings)
    yield from _unknown_keys(settings)
    if not settings.turned_on("sandbox", "enabled"):
        return
    alike: dict[object, list[Finding]] = {}
    for finding in (*_exclusions(settings), *_wildcards(settings)):
        cause = finding.span.source, re.sub(r"`[^`]*`", "", finding.message)
        alike.setdefault(cause, []).append(finding)
    yield from map(as_one, alike.values())


def _not_enabled(settings: Settings) -> Iterator[Finding]:
    switch = settings.first("sandbox", "enabled")
    for block in settings.each("sandbox") if not (switch and switch.node.value) else ():
        keys = members(block.node)
        is_misspelt = any(proper_place(("sandbox",), key) == ("sandbox", "enabled") for key in keys)
        if keys.keys() - {"enabled"} and (switch or not is_misspelt):
            guards = any(
                re.search(r"deny|denied|allowedDomains|false", keys[k].span.text)
                for k in _GUARDS
                if k in keys
            )
            on = Addition(("sandbox",), True, "enabled")
            edits = edit_json(block.layer.source, block.layer.root, add=[on])
            yield Finding(
                "misplaced-setting",
                Severity.WARNING if guards or switch is None else Severity.INFO,
                "the sandbox is described but not on, so none of this confines a command",
                switch.node.member_span if switch else key_of(block.node),
                help='write "enabled": true in "sandbox"',
                remedies=(Remedy("Turn the sandbox on", edits=edits),),
            )
            return


def _unknown_keys(settings: Settings) -> Iterator[Finding]:
    for section, known in UNDERSTOOD.items():
        for block in settings.each(*section) if section[0] == "sandbox" else ():
            for key, node in members(block.node).items():
                # `idle_locks` has the locks.
                is_remark = re.fullmatch(rf"{REMARK}|allowManaged.*", key)
                if (
                    node.value
                    and key not in known
                    and not is_remark
                    and not proper_place(section, key)
                ):
                    yield Finding(
                        "misplaced-setting",
                        Severity.WARNING,
                        f'Claude Code has no "{key}" in "{".".join(section)}"',
                        key_of(node),
                        label="not read",
                        help=f"the usual keys are {', '.join(known[:6])}",
                    )


def _exclusions(settings: Settings) -> Iterator[Finding]:
    listed = settings.strings("sandbox", "excludedCommands")
    starts = (re.match(r"([\w.-]+)[ :*]", item.node.value) for item in listed)
    with_arguments = {start[1] for start in starts if start}
    for item in listed:
        text = item.node.value
        if rule := re.fullmatch(r"Bash\((.+)\)", text):
            yield _rewritten(item, "this excludes nothing: an entry takes no `Bash(…)`", rule[1])
        elif re.fullmatch(_RUNS_ANYTHING, text):
            yield Finding(
                "guard-bypass",
                Severity.WARNING,
                f"`{text}` takes any command out of the sandbox, once it is approved or allowed",
                item.node.span,
                help="exclude only the commands that cannot run inside",
            )
        elif re.fullmatch(r"[\w.-]+", text) and text not in (*_RUN_BARE, *with_arguments):
            message = f"this excludes `{text}` only with no arguments; with any, it stays inside"
            yield _rewritten(item, message, f"{text} *")


def _rewritten(item: Setting, message: str, meant: str) -> Finding:
    span = item.node.span
    remedies = (Remedy("Write the command with its arguments", edits=(Edit(span, f'"{meant}"'),)),)
    help = f'write "{meant}"'
    is_plain = not re.search(r'["\\]', meant)
    return Finding(
        "inert-rule", Severity.WARNING, message, span, help=help, remedies=remedies * is_plain
    )


def _wildcards(settings: Settings) -> Iterator[Finding]:
    for item in settings.strings("sandbox", "filesystem", "denyWrite"):
        if re.search(r"[*?[]", item.node.value.removesuffix("/**")):
            message = "on Linux this guards nothing: the sandbox skips a path with a wildcard here"
            help = "name each file, or their folder"
            yield Finding("inert-rule", Severity.WARNING, message, item.node.span, help=help)
    for key in ("deniedDomains", "allowedDomains"):
        for item in settings.strings("sandbox", "network", key):
            if address := re.fullmatch(r"\w+://([^/]+).*", item.node.value):
                message = "this matches no host: an entry is a host's name, and no URL"
                severity = Severity.ERROR if key == "deniedDomains" else Severity.WARNING
                yield Finding(
                    "inert-rule", severity, message, item.node.span, help=f'write "{address[1]}"'
                )
