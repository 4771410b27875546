"""Says an agent-neutral rule in OpenCode's syntax: an allow no wider, a guard no narrower."""

import json
import re
from typing import NamedTuple

from policylint.model.action import Decision, Kind, Places
from policylint.model.glob import RuleSpec, pieces


class Spelling(NamedTuple):
    """No patterns means that the key takes the decision itself."""

    key: str
    patterns: tuple[str, ...] = ()


def spell(spec: RuleSpec, places: Places) -> str | None:
    spelling = translate(spec, places)
    if spelling is None:
        return None
    rules = dict.fromkeys(spelling.patterns or [spelling.key], spec.decision.value)
    text = json.dumps(rules, ensure_ascii=False)[1:-1]
    return (
        text if spelling.key == "bash" or not spelling.patterns else f'"{spelling.key}": {{{text}}}'
    )


def translate(spec: RuleSpec, places: Places) -> Spelling | None:
    kind, text = spec.glob
    is_guard = spec.decision is not Decision.ALLOW
    literals = pieces(text)
    # Nothing can be escaped, and OpenCode would expand a variable.
    is_inexact = any(re.search(r"[*?\\]|\{(?:env|file):", piece) for piece in literals)
    if is_inexact and not is_guard:
        return None
    if is_inexact:
        text = re.sub(r"\\\*|\\|\{(?=env:|file:)", "?", text)
    if kind is Kind.SHELL:
        return _shell(text, is_guard)
    if kind.is_path:
        patterns = _paths(places.spell(places.absolute(text)), is_guard)
        return Spelling("read" if kind is Kind.READ else "edit", patterns) if patterns else None
    if kind is Kind.FETCH:
        return Spelling("webfetch") if is_guard or not any(literals) else None
    if kind is Kind.MCP:
        # `a_b_c` is both `a/b_c` and `a_b/c`, so few names are exact enough for an allow.
        if not is_guard and not re.fullmatch(r"[A-Za-z0-9-]+/[A-Za-z0-9-]+|\*(/\*)?", text):
            return None
        return Spelling(re.sub(r"[^\w*?-]", "_", text, flags=re.A) if text != "*" else "*_*")
    call = re.fullmatch(r"(task|skill|grep|glob|lsp)\((.+)\)", text)
    if call:
        return Spelling(call[1], (call[2],))
    return Spelling(text) if text in ("task", "skill", "grep", "glob", "lsp", "websearch") else None


def _shell(text: str, is_guard: bool) -> Spelling | None:
    """A pattern that starts at home is expanded, but the command that it must match is not."""
    if text.startswith(("~/", "$HOME")):
        return Spelling("bash", ("?" + text[1:],)) if is_guard else None
    return Spelling("bash", (text,))


def _paths(glob: str, is_guard: bool) -> tuple[str, ...]:
    if glob.startswith(("/", "~")):
        # Seen from the project, the path starts with some number of `../`.
        rest = re.sub(r"\*+/?", "*", glob.lstrip("~/"))
        return (f"../*{rest.lstrip('*')}",) if is_guard else ()
    # There, `*` crosses folders: it is exactly `**/*` at the start of a name, and `**` elsewhere.
    glob = re.sub(r"(?<![^/])\*\*/\*(?!\*)(?=[^/])|(?<![^/])\*\*/\*$", "**", glob)
    if not is_guard and re.search(r"(?<!\*)\*(?!\*)", glob):
        return ()
    head, *tails = re.split(r"(?<![^/])\*\*/", glob)
    if len(tails) > 2:
        return (re.sub(r"\*+/?", "*", glob),) if is_guard else ()
    options = [head]
    for tail in tails:
        options = [option + folders + tail for option in options for folders in ("", "*/")]
    return tuple(re.sub(r"\*+", "*", option) for option in options)
