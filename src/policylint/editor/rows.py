"""The answers to an editor's commands, as lists to pick from."""

from collections.abc import Iterator
from typing import NamedTuple

from policylint.editor.problems import error_problem
from policylint.editor.text import happens, plain_style
from policylint.model.action import Action, Kind
from policylint.model.errors import PolicylintError
from policylint.model.source import Span
from policylint.project import Project
from policylint.report.explain_text import why
from policylint.report.style import HAPPENS


class Row(NamedTuple):
    """`status` is a decision, a verdict, `note` or `error`."""

    status: str
    label: str
    detail: str = ""
    span: Span | None = None


def explanation_rows(project: Project, kind: Kind, value: str) -> Iterator[Row]:
    """Per agent its decision, then that on each part of a compound line."""
    action = Action.typed(kind, value)
    project.require_policy()
    plain = plain_style(project)
    for result in project.explain(action).results:
        outcome = result.outcome
        if result.loads:
            label = f"{result.title}: {action} {happens(outcome)}"
            origin = outcome.deciding.origin
            yield Row(outcome.decision, plain(label), plain(why(outcome.deciding)), origin.span)
            for step in dict.fromkeys(outcome.steps) if len(outcome.steps) > 1 else ():
                label = f"part: {step.action} {HAPPENS[step.decision]}"
                yield Row(step.decision, plain(label), plain(why(step)), step.origin.span)
        else:
            yield Row("error", f"{result.title} cannot load its policy")
        yield from (Row("note", plain(note)) for note in result.notes)


def error_row(project: Project, error: PolicylintError) -> Row:
    label, _, detail = error_problem(project, error).message.partition("\n")
    return Row("error", label, detail, error.span)
