"""Holds a form to its own examples."""

from collections.abc import Iterator, Sequence
from itertools import chain

from policylint.hazards.commands import Command
from policylint.hazards.forms import FileForm, Form, filled
from policylint.hazards.terms import FILE
from policylint.model.action import Action, Places
from policylint.model.pattern import literal
from policylint.syntax.document import Node

_PLACES = Places("/project", "/home")
_PROBE = "probe.txt"


def misfits(form: Form) -> Iterator[tuple[str, str]]:
    """Each example that the form misses and each counter-example that it matches, and why."""

    def matches(template: str) -> bool:
        pattern = form.pattern
        if isinstance(form, FileForm) and FILE in template:
            pattern = form.touching(literal(_PLACES.absolute(_PROBE)), _PLACES)
        return pattern.matches(_PLACES.subject(Action(form.kind, filled(template, file=_PROBE))))

    for example in form.account.examples:
        if not matches(example):
            yield example, "the form does not match this example"
    for example in form.account.counter_examples:
        if matches(example):
            yield example, "the form matches this counter-example"


def validate(commands: Sequence[Command], entry: Node) -> None:
    every = [own for command in commands for own in command.walk()]
    for case in (case for command in every for case in command.cases):
        for term in chain(*case.when, *case.unless):
            term.check()
    for form in (form for command in every for form in command.bounding_forms):
        for term in chain(*form.shape.when, *form.shape.unless):
            term.check()
        for example, problem in misfits(form):
            node = next((node for node in entry.walk() if node.value == example), entry)
            raise node.error(f"{problem}: {example}")
