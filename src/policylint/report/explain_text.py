"""The text of `explain`."""

from policylint.explanation import AgentDecision, Explanation
from policylint.model.policy import Step
from policylint.model.rule import Role
from policylint.report.style import COLOURS, HAPPENS, Style

_KINDS = {Role.SETTING: "setting", Role.BUILTIN: "built in", Role.DEFAULT: "default"}


def render_explanation(explanation: Explanation, style: Style) -> str:
    return "\n\n".join(_result(result, style) for result in explanation.results)


def _result(result: AgentDecision, style: Style) -> str:
    title = style(f"{result.title}: ", "bold")
    notes = [f"  {style('note:', 'bold')} {style(note)}" for note in result.notes]
    if not result.loads:
        return "\n".join([title + style("cannot load its policy", "red"), *notes])
    decision = result.decision
    confined = ", inside the sandbox" if result.outcome.sandboxed else ""
    lines = [f"{title}{style(decision, COLOURS[decision])} ({HAPPENS[decision]}{confined})"]
    for step in result.outcome.steps:
        verdict = style(f"{step.decision:5}", COLOURS[step.decision])
        lines += [f"  {verdict}  {style(str(step.action))}", f"         {style(why(step), 'dim')}"]
    return "\n".join(lines + notes)


def why(step: Step) -> str:
    origin = step.origin
    place = f" at {origin.span.location}" if origin.span else ""
    return f"{_KINDS.get(origin.role, 'rule')}: {origin.text}{place}"
