"""The usual spellings of a form, to which a search for a believable command keeps.

A form's Pattern errs on the wide side, as proofs need: it holds `--hard=`, which git refuses.
"""

import re

from policylint.hazards.forms import ShellForm
from policylint.hazards.grammar import Option, Takes
from policylint.hazards.respelling import example_calls
from policylint.hazards.terms import Condition, Slot
from policylint.model import charset
from policylint.model.pattern import Pattern, chars, concat, either, one_of, repeat, union

_NAME = charset.LETTERS | charset.DIGITS | charset.of("./_")
PLAIN_WORD = concat(
    repeat(one_of("+:@")), chars(_NAME), repeat(chars(_NAME | charset.of("+:@-=,")))
)
_FILLER = re.compile(r"(?<![\w./-])example(?![\w./-])")


def usual_arguments(form: ShellForm) -> Pattern:
    """Plain operands, and the options that the form names, in full or bundled with a flag."""
    grammar = form.command.grammar
    named = _options_in(form, form.shape.when)
    options: list[Pattern] = []
    for option in named:
        for name in option.names:
            if option.takes is Takes.VALUE:
                options.append(
                    concat(name, either(" ", "=" if name[1] == "-" else " "), PLAIN_WORD)
                )
            else:
                options.append(either(name))
    if grammar.bundles:
        telling = {
            o for f in form.command.forms for o in _options_in(f, f.shape.when + f.shape.unless)
        }
        flags = {
            n[1]: o for n, o in grammar.options.items() if len(n) == 2 and o.takes is Takes.NOTHING
        }
        own = "".join(letter for letter, option in flags.items() if option in named)
        others = one_of(
            "".join(letter for letter, option in flags.items() if option not in telling)
        )
        options += [concat("-", others, one_of(own)), concat("-", one_of(own), others)]
    return repeat(concat(" ", union([PLAIN_WORD, *options])))


def taken_back(form: ShellForm) -> list[str]:
    """Its first example, with each flag that would prevent it given and then negated."""
    if "negated" not in form.command.grammar.syntax:
        return []
    flags = (own for own in _options_in(form, form.shape.unless) if own.takes is Takes.NOTHING)
    return [
        str(call.with_arguments([(name,), (f"--no-{long[2:]}",), *call.arguments]))
        for call in example_calls(form)[:1]
        for flag in sorted(flags, key=lambda flag: flag.names)
        for long in flag.names
        for name in flag.names
        if long.startswith("--") and not long.startswith("--no-")
    ]


def _options_in(form: ShellForm, conditions: tuple[Condition, ...]) -> set[Option]:
    terms = (term for condition in conditions for term in condition if term.slot is Slot.OPTION)
    return {form.command.grammar.options[term.name] for term in terms}


def with_usual_operands(line: str, form: ShellForm) -> str:
    """With the operands of an example in place of the solver's fillers."""
    count = len(_FILLER.findall(line))
    models = (call.operands for call in example_calls(form) if len(call.operands) >= count)
    operands = iter(next(models, [])[-count:])
    return _FILLER.sub(lambda filler: next(operands, filler[0]), line)
