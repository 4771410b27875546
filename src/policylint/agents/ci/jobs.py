"""Reads the jobs of a GitHub workflow, a composite action or a GitLab pipeline."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from policylint.agents.ci.launch import Launch
from policylint.agents.ci.scripts import calls_in
from policylint.model.errors import ParseError
from policylint.model.finding import Related
from policylint.model.limits import check_variant_count
from policylint.model.source import Source
from policylint.syntax.document import Node
from policylint.syntax.excerpt import Excerpt
from policylint.syntax.nodes import items, key_of, members, text_of
from policylint.syntax.yaml import parse_yaml

_ACTIONS = {
    "claude": r"[\w-]+/claude-code(?:-base)?-action(?:/base-action)?",
    "codex": r"[\w-]+/codex-action",
    "gemini": r"[\w-]+/run-gemini-cli",
    "opencode": r"(?:sst|anomalyco)/opencode/github",
}
_EXPRESSION = r"(?s)\$\{\{(.*?)\}\}"
# Events that anyone can cause, and at which the job still gets the repository's secrets.
_PUBLIC_EVENTS = """
    issue_comment issues pull_request_target discussion discussion_comment
    pull_request_review_comment
"""
_BY_ANYONE = {"opened", "created", "edited", "reopened", "synchronize"}
_GATE = r"(?i)association|actor|\.login|sender|label|permission|fork|\.outputs\.|head\.repo|member"


def launches_in(source: Source) -> list[Launch]:
    """A file that is not YAML starts nothing."""
    # GitLab's own tag is blanked, which keeps every position.
    text = source.text.replace("!reference", " " * len("!reference"))
    try:
        root = parse_yaml(replace(source, text=text) if ".gitlab" in source.path else source)
    except ParseError:
        return []
    for node in root.walk() if text != source.text else ():
        node.span = node.span._replace(source=source)
        node.key_span = node.key_span and node.key_span._replace(source=source)
    found = list((_on_github if source.path.startswith(".github/") else _on_gitlab)(root))
    check_variant_count(len(found), source.first_line)
    seen: Counter[tuple[str, str]] = Counter()
    for number, launch in enumerate(found):
        seen[launch.agent, launch.name] += 1
        if (count := seen[launch.agent, launch.name]) > 1:
            found[number] = launch._replace(name=f"{launch.name}, start {count}")
    return found


def _on_github(root: Node) -> Iterator[Launch]:
    folder, file = posixpath.split(root.span.source.path)
    jobs = {f"the job {name} in {file}": job for name, job in members(root.get("jobs")).items()}
    if steps := root.get("runs"):
        jobs[f"the action {folder}"] = steps
    for name, job in jobs.items():
        for number, step in enumerate(items(job.get("steps"))):
            variables: dict[str, Excerpt] = {}
            for holder in (root, job, step):
                variables |= _values(holder.get("env"), variables)
            blank = Launch("", name, step.span, "", (), {}, {}, variables)
            outsiders = _outsiders(root, job, items(job.get("steps"))[: number + 1])
            for launch in _of_step(step, blank._replace(outsiders=outsiders)):
                own = step.get("working-directory") or step.get("with", "working-directory")
                own = own or (
                    job.get("defaults", "run", "working-directory") if not launch.action else None
                )
                is_root = re.fullmatch(r"\./?|\$\{\{ *github.workspace *\}\}|", text_of(own))
                yield launch._replace(folder=Excerpt.of(own)) if own and not is_root else launch


def _values(table: Node | None, variables: Mapping[str, Excerpt]) -> dict[str, Excerpt]:
    return {name: _value(node, variables) for name, node in members(table).items()}


def _value(node: Node, variables: Mapping[str, Excerpt]) -> Excerpt:
    def lookup(name: str) -> Excerpt | None:
        return variables.get(name[4:]) if name.startswith("env.") else None

    return Excerpt.of(node).expanded(_EXPRESSION, lookup)


def _of_step(step: Node, blank: Launch) -> Iterator[Launch]:
    if (script := step.get("run")) and text_of(script):
        yield from _of_script(_value(script, blank.variables), blank)
    uses = step.get("uses")
    for agent, action in _ACTIONS.items():
        if uses and re.fullmatch(rf"(?i){action}@.+", text_of(uses)):
            line = uses.span.source.text[uses.span.end :].partition("\n")[0]
            yield blank._replace(
                agent=agent,
                span=uses.span,
                action=f"{uses.value}{line}".strip(),
                inputs=_values(step.get("with"), blank.variables),
                keys={name: key_of(node) for name, node in members(step.get("with")).items()},
            )


def _of_script(script: Excerpt, blank: Launch) -> Iterator[Launch]:
    for agent, program, words, variables in calls_in(script, blank.variables):
        yield blank._replace(agent=agent, span=program.span, words=words, variables=variables)


def _outsiders(root: Node, job: Node, steps: list[Node]) -> Related | None:
    """None also where a condition, another job or an earlier step may turn them away."""
    conditions = " ".join(text_of(own.get("if")) for own in (job, *steps))
    earlier = " ".join(step.span.text for step in steps[:-1])
    is_gated = re.search(_GATE, conditions) or re.search(
        r"(?i)association|permission|member", earlier
    )
    events = root.get("on")
    if not events or is_gated or job.get("needs") or job.get("environment"):
        return None
    named = members(events) or {text_of(event): event for event in events.one_or_many()}
    for name, event in named.items():
        types = event.get("types")
        is_public = types is None or _BY_ANYONE & {*map(text_of, types.one_or_many())}
        if name in _PUBLIC_EVENTS.split() and is_public:
            return Related(
                key_of(event) if members(events) else event.span, "anyone can cause this"
            )
    return None


def _on_gitlab(root: Node) -> Iterator[Launch]:
    file = posixpath.basename(root.span.source.path)
    for name, job in members(root).items():
        holders = [root, *_extended(job, root), job]
        tables = (members(holder.get("variables")) for holder in holders)
        variables = {k: Excerpt.of(own.get("value") or own) for t in tables for k, own in t.items()}
        blank = Launch("", f"the job {name} in {file}", job.span, "", (), {}, {}, variables)
        for key in ("before_script", "script", "after_script"):
            script = job.get(key)
            lines = [Excerpt.of(own) for own in script.walk() if text_of(own)] if script else []
            ends = (line.cut(len(line.text) - 1)._replace(text="\n") for line in lines)
            parts = [part for pair in zip(lines, ends, strict=True) for part in pair]
            yield from _of_script(lines[0].joined(parts), blank) if lines else ()


def _extended(job: Node, root: Node) -> Iterator[Node]:
    parents = job.get("extends")
    return filter(
        None, (root.get(text_of(own)) for own in parents.one_or_many()) if parents else ()
    )
