"""Compiles real policies to every other agent, and asks the real engines about the results.

    python -m scripts.compile_pairs [--from AGENT] [--to AGENT] [--policies 10] [--actions 0]

With `--actions`, that many are drawn for each policy and put to the target's oracle. One that it
allows and the source does not is `listed` if it falls under an exception that `compile` printed,
and otherwise `missed`. Exits with 1 on a miss, an error finding, or a second run that edits.
"""

import argparse
import sys
from collections import Counter
from random import Random

from policylint import Action, Decision, Kind, PolicylintError, Project, Severity
from policylint.agents import AGENT_NAMES, agent_named
from policylint.edits.compile.difference import named, ordinary
from policylint.edits.compile.from_policy import compile_policy
from policylint.edits.compile.result import Compiled, Fate
from policylint.model.policy import Step
from policylint.model.rule import Role
from scripts.corpus import ORACLES, Sample, ask_engine, real_policies
from scripts.differential import actions_for


def compiled(sample: Sample, source: str, target: str) -> tuple[Compiled, Sample]:
    result = compile_policy(sample.project(), agent_named(source), agent_named(target))
    written = {change.new.path: change.new.text for change in result.changes}
    return result, Sample(sample.id, sample.files | written)


def is_listed(result: Compiled, project: Project, action: Action) -> bool:
    """Whether it is of a sort that was listed: a built-in's, a compound line, an odd spelling."""
    policy = project.main_policy(agent_named(result.target))
    source = project.main_policy(agent_named(result.source))
    places, reasons = policy.places, " ".join(gap.reason for gap in result.unrestrained)
    built_in = {gap.origin.text for gap in result.unrestrained if gap.origin.role is not Role.RULE}
    steps = policy.decide(action).steps
    stopped = [step for step in steps if source.decide(step.action).decision is not Decision.ALLOW]
    if not stopped:
        return "more shell syntax" in reasons or all(s.origin.text in built_in for s in steps)

    def is_excepted(step: Step) -> bool:
        kind, subject = step.action.kind, places.subject(step.action)
        rule, _ = policy.tables[kind].first(subject)
        is_plain = ordinary(kind, places).matches(subject) and named(rule, places).matches(subject)
        return step.origin.text in built_in or ("unusual spellings" in reasons and not is_plain)

    return all(map(is_excepted, stopped))


def measure(source: str, target: str, policies: int, actions: int) -> Counter:
    counts, cases, random = Counter(), [], Random(0)
    for sample in real_policies(source, edits=True):
        if counts["policies"] == policies:
            break
        # Dotfile repositories hold a user's files, which `compile` does not read.
        if any(path[0] in "~/" for path in sample.files):
            continue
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
        counts.update(errors=len(errors), unstable=bool(compiled(after, source, target)[0].changes))
        if actions and target in ORACLES:
            files = {change.new.path: change.new.text for change in result.changes}
            drawn = actions_for(sample.project(source), source, actions, random)
            drawn = [a for a in drawn if target != "codex" or a.kind is Kind.SHELL]
            project = after.project()
            cases += [(files, action, sample.id, result, project) for action in drawn]
    answers = ask_engine(target, [case[:2] for case in cases]) if cases else []
    for (_, action, name, result, project), answer in zip(cases, answers, strict=True):
        counts.update(sampled=answer["decision"] != "error", errors=answer["decision"] == "invalid")
        before = project.explain(action, source).results[0].decision
        if answer["decision"] == "allow" and before is not Decision.ALLOW:
            verdict = "listed" if is_listed(result, project, action) else "missed"
            counts[verdict] += 1
            print(f"  {name}: {verdict}: {str(action)!r}", file=sys.stderr)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--from", dest="sources", action="append", choices=AGENT_NAMES)
    parser.add_argument("--to", dest="targets", action="append", choices=AGENT_NAMES)
    parser.add_argument("--policies", type=int, default=10, help="per source")
    parser.add_argument("--actions", type=int, default=0, help="per policy, for the oracles")
    arguments = parser.parse_args()
    total = Counter()
    for source in arguments.sources or AGENT_NAMES:
        for target in (name for name in arguments.targets or AGENT_NAMES if name != source):
            counts = measure(source, target, arguments.policies, arguments.actions)
            share = counts["exact"] / max(counts["rules"], 1)
            print(f"{source} to {target}: {share:.0%} exact, {dict(counts)}", flush=True)
            total.update(counts)
    print(f"all: {dict(total)}")
    return int(bool(total["missed"] or total["errors"] or total["unstable"]))


if __name__ == "__main__":
    sys.exit(main())
