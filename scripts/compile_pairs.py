"""Compiles real policies to every other agent, and asks the real engines about the results.

    python -m scripts.compile_pairs [--from AGENT] [--to AGENT] [--policies 10] [--actions 0]

With `--actions`, about that many are drawn for each result and put to the target's oracle. One is
wider if that lets it run, and our model of the source or the source's own oracle stops it. Exits
with 1 on an error finding, a second run that edits, or a wider action that is `missed`: no listed
exception explains it, as none can for a result that is proved.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from random import Random
from typing import NamedTuple

from policylint import Action, Decision, Kind, PolicylintError, Severity
from policylint.agents import AGENT_NAMES, agent_named
from policylint.agents.gemini import PROJECT_POLICIES, PROJECT_SETTINGS
from policylint.edits.compile.result import Compiled, Fate
from policylint.model.policy import Policy
from scripts.corpus import HOME, ORACLES, Sample, ask_engine, is_decision, real_policies
from scripts.differential import actions_for, respelt
from scripts.wider_causes import listed_cause

# A folder cannot be written. OpenCode fails before it would ask, which its oracle takes for allow.
_IMPOSSIBLE = Action(Kind.WRITE, ".")


class Case(NamedTuple):
    sample: Sample
    result: Compiled
    source: Policy
    target: Policy
    action: Action


def compiled(sample: Sample, source: str, target: str) -> tuple[Compiled, Sample]:
    result = sample.project().compile(target, source=source)
    written = {change.new.path: change.new.text for change in result.files}
    return result, Sample(sample.id, sample.files | written)


def samples_of(source: str, *, name_policy_files: bool) -> Iterator[Sample]:
    for sample in real_policies(source, edits=True):
        # Dotfile repositories hold a user's files, which `compile` does not read.
        if any(path[0] in "~/" for path in sample.files):
            continue
        if not name_policy_files:
            yield sample
        elif paths := [path for path in sample.files if path.startswith(PROJECT_POLICIES)]:
            settings = json.loads(sample.files.get(PROJECT_SETTINGS, "{}")) | {"policyPaths": paths}
            yield Sample(sample.id, sample.files | {PROJECT_SETTINGS: json.dumps(settings)})


@cache
def from_source(source: str, files: tuple[tuple[str, str], ...], count: int) -> list[Action]:
    project = Sample("", dict(files)).project(source)
    return [*actions_for(project, source, count, Random(str(files)))]


def drawn(sample: Sample, source: str, target: Policy, count: int) -> list[Action]:
    """From the source's rules, everyday work, and the target's allows, its built-in ones too."""
    random = Random(f"{sample.id} {target.agent}")
    globs = (g for rule in target.rules if rule.decision is Decision.ALLOW for g in rule.globs)
    members = [action for glob in globs for action in glob.examples()]
    own = random.sample(members, min(len(members), count // 4))
    actions = [*from_source(source, tuple(sample.files.items()), count), *own]
    actions += [respelt(random, action) for action in own]
    kinds = {Kind.SHELL} if target.agent == "codex" else set(Kind) - {Kind.TOOL}
    return [own for own in dict.fromkeys(actions) if own.kind in kinds and own != _IMPOSSIBLE]


def measure(source: str, target: str, arguments: argparse.Namespace) -> Counter:
    counts, cases = Counter(), []
    for sample in samples_of(source, name_policy_files=arguments.name_policy_files):
        if counts["policies"] == arguments.policies:
            break
        try:
            result, after = compiled(sample, source, target)
        except PolicylintError as error:
            print(f"  {sample.id}: refused: {error}", file=sys.stderr)
            continue
        findings = after.project(target).check(fixes=False).findings
        errors = [finding for finding in findings if finding.severity is Severity.ERROR]
        for error in errors:
            print(f"  {sample.id}: {error.check}: {error.message}", file=sys.stderr)
        counts.update(policies=1, rules=len(result.rules), proved=result.is_proved)
        counts.update(exact=sum(rule.fate is Fate.EXACT for rule in result.rules))
        counts.update(errors=len(errors), unstable=bool(compiled(after, source, target)[0].files))
        if arguments.actions and target in ORACLES:
            old, new = (after.project().main_policy(agent_named(name)) for name in (source, target))
            actions = drawn(sample, source, new, arguments.actions)
            cases += [Case(sample, result, old, new, action) for action in actions]
    counts.update(wider_counts(cases, source, target) if cases else {})
    return counts


def wider_counts(cases: list[Case], source: str, target: str) -> Counter:
    def written(result: Compiled) -> dict[str, str]:
        return {new.path: new.text.replace(HOME, "{HOME}") for _, new in result.files}

    counts, running = Counter(), {}
    answers = ask_engine(target, [(written(case.result), case.action) for case in cases])
    for number, (case, answer) in enumerate(zip(cases, answers, strict=True)):
        group = "proved" if case.result.is_proved else "accepted"
        counts[f"{group} sampled" if is_decision(answer) else "no decision"] += 1
        counts["errors"] += answer["decision"] == "invalid"
        # Codex's oracle says `none` where no rule lifts the sandbox; the command still runs in it.
        ours = case.target.decide(case.action)
        is_confined = answer["decision"] == "none" and ours.decision == "allow" and ours.sandboxed
        if is_decision(answer) and (answer["decision"] == "allow" or is_confined):
            running[number] = group, is_confined
    stopped = stopped_by_source({number: cases[number] for number in running}, source)
    for number in sorted(stopped):
        (group, is_confined), (sample, result, old, new, action) = running[number], cases[number]
        cause = listed_cause(result, old, new, action)
        label = "missed" if cause is None else "in the sandbox" if is_confined else cause.value
        counts[f"{group} wider: {label}"] += 1
        counts["missed"] += cause is None
        if label != "in the sandbox":
            print(f"  {sample.id}: {label}: {str(action)!r}", file=sys.stderr)
    return counts


def stopped_by_source(cases: dict[int, Case], source: str) -> set[int]:
    stopped = {n for n, c in cases.items() if c.source.decide(c.action).decision != "allow"}
    kinds = {Kind.SHELL} if source == "codex" else set(Kind)
    asked = [n for n in cases if n not in stopped and cases[n].action.kind in kinds]
    if source in ORACLES and asked:
        answers = ask_engine(source, [(cases[n].sample.files, cases[n].action) for n in asked])
        pairs = zip(asked, answers, strict=True)
        stopped |= {
            n for n, own in pairs if is_decision(own) and own["decision"] in ("ask", "deny")
        }
    return stopped


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--from", dest="sources", action="append", choices=AGENT_NAMES)
    parser.add_argument("--to", dest="targets", action="append", choices=AGENT_NAMES)
    parser.add_argument("--policies", type=int, default=10, help="per source")
    parser.add_argument("--actions", type=int, default=0, help="per result, for the oracles")
    help = "only Gemini CLI's projects with policy files, made to load them through policyPaths"
    parser.add_argument("--name-policy-files", action="store_true", help=help)
    arguments = parser.parse_args()
    total = Counter()
    for source in ["gemini"] if arguments.name_policy_files else arguments.sources or AGENT_NAMES:
        for target in (name for name in arguments.targets or AGENT_NAMES if name != source):
            counts = measure(source, target, arguments)
            share = counts["exact"] / max(counts["rules"], 1)
            print(f"{source} to {target}: {share:.0%} exact, {dict(+counts)}", flush=True)
            total.update(counts)
    print(f"all: {dict(sorted(total.items()))}")
    return int(bool(total["missed"] or total["errors"] or total["unstable"]))


if __name__ == "__main__":
    sys.exit(main())
