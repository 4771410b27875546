"""What one agent's policy does with a stream of calls. Its size does not grow with their number."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache

from policylint.loaded import LoadedProject
from policylint.model.action import Action, Decision, Kind
from policylint.model.policy import Outcome, Policy, Step
from policylint.model.rule import Origin, Role
from policylint.model.secrets import Secrets
from policylint.proofs.invariants import Invariant
from policylint.replay.advice import advise
from policylint.replay.calls import ToolCall
from policylint.replay.frequent import Frequent
from policylint.replay.habits import RepeatedPrompt, habit_of
from policylint.replay.result import AgentReplay, Breach, Denial, Prompt
from policylint.replay.watch import Watch

_LEAVES_SANDBOX = Origin("the command asks to leave the sandbox", Decision.ASK)
_MOST_BREACHES = 100


class Tally:
    def __init__(
        self, project: LoadedProject, policy: Policy, invariants: Sequence[Invariant]
    ) -> None:
        self._project, self._policy, self._invariants = project, policy, invariants
        self._watch = Watch(project, policy, invariants)
        self._judged = lru_cache(maxsize=512)(self._judge)
        self._decisions: Counter[Decision] = Counter()
        self._used: set[Origin] = set()
        self._prompts: Frequent[Hashable, RepeatedPrompt] = Frequent()
        self._denials: Frequent[Hashable, Step] = Frequent()
        self._breaches: Frequent[Hashable, tuple[str, Action, Decision]] = Frequent()

    def add(self, call: ToolCall) -> None:
        outcome, broken = self._judged(call)
        places, decision = self._policy.places, outcome.decision
        self._decisions[decision] += 1
        self._used.update(step.origin for step in outcome.steps if step.origin.role is Role.RULE)
        if decision is Decision.DENY:
            self._denials.add(habit_of(outcome.deciding, places), outcome.deciding)
        elif decision is Decision.ASK:
            asking = (step for step in outcome.steps if step.decision is Decision.ASK)
            for key, step in {habit_of(step, places): step for step in asking}.items():
                self._prompts.add(key, RepeatedPrompt(self._policy.agent, step, places)).see(
                    step.action
                )
        for invariant in broken:
            action = self._shown(call.action)
            self._breaches.add((invariant.name, action), (invariant.name, action, decision))

    def _judge(self, call: ToolCall) -> tuple[Outcome, Sequence[Invariant]]:
        policy, action = self._policy, call.action
        if call.tool and call.agent == policy.agent:
            steps = policy.decide(Action(Kind.TOOL, call.tool, action.value)).steps
            outcome = Outcome(tuple(step._replace(action=action) for step in steps))
        else:
            outcome = policy.decide(action)
        if call.escalated and outcome.sandboxed:
            outcome = Outcome(tuple(map(self._escalated, outcome.steps)))
        return outcome, self._watch.broken_by(outcome)

    def _escalated(self, step: Step) -> Step:
        """It gets what a write outside the sandbox would."""
        if not step.sandboxed:
            return step
        beyond = self._policy.tables[Kind.WRITE].rules[-1].decision
        return Step(step.action, beyond, _LEAVES_SANDBOX)

    def _shown(self, action: Action) -> Action:
        places = self._policy.places
        return places.action(action.kind, places.subject(action)) if action.kind.is_path else action

    def result(self, top: int) -> tuple[AgentReplay, Secrets]:
        habits, denials = self._prompts.most(top), self._denials.most(top)
        breaches = self._breaches.most(_MOST_BREACHES)
        shown = [action for habit, _ in habits for action in habit.samples]
        shown += [step.action for step, _ in denials] + [own[1] for own, _ in breaches]
        secrets = self._project.secrets.merged(Secrets.found_in(action.value for action in shown))
        policy = self._policy
        result = AgentReplay(
            policy.agent,
            policy.title,
            {decision: self._decisions[decision] for decision in Decision},
            tuple(
                Prompt(
                    habit.samples[0],
                    times,
                    *advise(self._project, habit, self._invariants, secrets),
                )
                for habit, times in habits
            ),
            tuple(Denial(self._shown(step.action), times, step.origin) for step, times in denials),
            tuple(
                o for o in policy.written if o.decision is Decision.ALLOW and o not in self._used
            ),
            tuple(Breach(*own, times) for own, times in breaches),
            self._prompts.is_exact and self._denials.is_exact and self._breaches.is_exact,
            tuple(self._notes()),
        )
        return result, secrets

    def _notes(self) -> list[str]:
        policy = self._policy
        notes = [] if policy.sources else ["it has no policy here, so its defaults decided"]
        invalid = (defect for defect in policy.defects if defect.check == "invalid-file")
        notes += [f"{defect.span.location}: {defect.message}" for defect in invalid]
        hooks = (hook for hook in policy.hooks if hook.kinds)
        return notes + [f"the hook at {hook.span.location} may decide otherwise" for hook in hooks]
