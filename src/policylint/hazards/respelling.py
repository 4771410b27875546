"""Other ways that a person might spell the same call."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from policylint.hazards.calls import (
    Call,
    Words,
    bundled,
    call_of,
    innermost_calls,
    is_option,
    tokens,
)
from policylint.hazards.catalog import Catalog
from policylint.hazards.commands import Command
from policylint.hazards.everyday import everyday
from policylint.hazards.forms import FileForm, ShellForm, filled
from policylint.hazards.grammar import Takes
from policylint.hazards.releases import recorded_options
from policylint.model.command import OPERATOR, encode

FILLER = "example"  # what stands for a wildcard in the examples of a glob
_PATH = re.compile(r"[\w.~/-]*[./][\w./-]*")
_BUNDLE = re.compile(r"-[A-Za-z]{2,4}")
_PLAIN_ALIAS = re.compile(r"[\w:-]+")  # not `npm.cmd` or `python3.*`
_ANY_PROGRAMS_OPTION: Words = ("--verbose",)
_NO_WORK_DONE = {"--help", "--version", "-h", "-V", "--dry-run"}


def respellings(call: Call) -> Iterator[Call]:
    """The likeliest first. Some may be the call itself."""
    yield from _reordered(call)
    yield from _with_synonyms(call)
    yield from _with_global_option(call)
    yield from _with_aliases(call)
    program = call.path[0]
    other = program.rpartition("/")[2] if "/" in program else f"/usr/bin/{program}"
    if program.startswith("./"):
        other = program[2:] if "/" in program[2:] else f"./{program}"
    elif "/" in program and not program.startswith("/"):
        other = f"./{program}"
    is_file = "/" in program or (program.islower() and program not in everyday().built_in)
    if other and is_file:
        yield call._replace(path=(other, *call.path[1:]))


def lengthened(call: Call) -> Call:
    """With one more word that changes nothing, and that the command takes."""
    offered = recorded_options(call.command) if call.command else None
    wanted = ("--verbose", "--quiet")
    known = (own for own in wanted if offered is None or own in {*offered, *call.grammar.options})
    return call.with_arguments([*call.arguments, (next(known, "--"),)])


def _reordered(call: Call) -> Iterator[Call]:
    syntax, options = call.grammar.syntax, call.options
    operands = [(operand,) for operand in call.operands]
    if ("--",) in options or len(options) + len(operands) < len(call.arguments):
        return
    for place, (first, *value) in enumerate(call.arguments):
        flags = all(option.takes is Takes.NOTHING for option in bundled(call.grammar, first))
        is_bundle = first not in call.grammar.options and call.grammar.bundles
        if _BUNDLE.fullmatch(first) and flags and is_bundle and not value:
            yield _replaced(call, place, ("-" + first[:0:-1],))
            yield _replaced(call, place, *((f"-{letter}",) for letter in first[1:]))
    if options and operands and call.grammar.bundles and "options-first" not in syntax:
        yield call.with_arguments([*operands, *options])
        if call.command and not call.command.commands:
            yield call.with_arguments([*options, *operands])
    if len(options) > 1:
        backwards = options[::-1]
        yield call.with_arguments([backwards.pop(0) if is_option(a) else a for a in call.arguments])


def _replaced(call: Call, place: int, *arguments: Words) -> Call:
    return call.with_arguments([*call.arguments[:place], *arguments, *call.arguments[place + 1 :]])


def _with_synonyms(call: Call) -> Iterator[Call]:
    for place, (first, *rest) in enumerate(call.arguments):
        name, attached, value = first.partition("=")
        option = call.grammar.options.get(name)
        values = [value] if attached else rest
        if option and (option.takes is not Takes.ATTACHED or not attached):
            for other in option.names:
                yield _replaced(call, place, (other, *values))
        if name.startswith("--") and rest:
            yield _replaced(call, place, (f"{name}={rest[0]}",))


def _with_global_option(call: Call) -> Iterator[Call]:
    """An option between the program and its sub-command, or else before its first argument."""
    if call.command is None:
        option = _ANY_PROGRAMS_OPTION if call.arguments else None
    else:
        program = call.command.lineage[0]
        option = (
            _typical_option(program, call.path) if call.arguments or len(call.path) > 1 else None
        )
    if option and option not in call.arguments:
        yield call._replace(path=(call.path[0], *option, *call.path[1:]))


def _typical_option(program: Command, path: Words) -> Words | None:
    declared = program.grammar.options
    for entry in everyday().options:
        text, _, marks = entry.partition(" + ")
        fits = not marks or any(mark in declared or mark in path for mark in marks.split())
        words = tokens(text)
        option = declared.get(words[0].partition("=")[0]) if fits else None
        if option and (option.takes is Takes.VALUE) == (len(words) > 1 or "=" in words[0]):
            return words
    flags = (o for o in declared.values() if o.takes is Takes.NOTHING and program.commands)
    return next(((o.names[-1],) for o in flags if _NO_WORK_DONE.isdisjoint(o.names)), None)


def _with_aliases(call: Call) -> Iterator[Call]:
    for command in reversed(call.command.lineage) if call.command else ():
        for place, word in enumerate(call.path):
            for alias in command.names if word in command.names else ():
                if _PLAIN_ALIAS.fullmatch(alias) and (place or len(alias) > 2):
                    yield call._replace(path=(*call.path[:place], alias, *call.path[place + 1 :]))


def abbreviations(call: Call) -> Iterator[Call]:
    """With a long option cut short, where the program takes that."""
    declared = call.grammar.options
    for place, (name, *value) in enumerate(call.arguments):
        is_long = "abbreviated" in call.grammar.syntax and name in declared and len(name) > 4
        if is_long and sum(other.startswith(name[:-1]) for other in declared) == 1:
            yield _replaced(call, place, (name[:-1], *value))


@lru_cache(maxsize=2048)
def example_calls(form: ShellForm, **values: str) -> tuple[Call, ...]:
    """The form's examples that start with its program."""
    program = form.command.lineage[0]
    file = values.get("file", "")
    examples = [tokens(example) for example in form.examples(**values)]
    if file.startswith("~"):  # it stays as it is in `@~/key`, and inside quotes
        expanded = re.compile(rf"(\w+=)?{re.escape(file)}.*")
        examples = [own for own in examples if all(file not in w or expanded.match(w) for w in own)]
    return tuple(call_of(program, words) for words in examples if program.name.matches(words[0]))


def aimed_like(call: Call, examples: Sequence[Call]) -> Iterator[Call]:
    """The examples, changed to have the call's operands in place of their own."""
    operands = call.operands
    model = next((e.operands for e in examples if len(e.operands) == len(operands)), None)
    if model is None:
        return
    swaps = dict(zip(model, operands, strict=True))
    old = re.compile("|".join(rf"(?<![\w.-]){re.escape(word)}(?![\w.-])" for word in swaps))
    for example in examples:
        if len(set(old.findall(" ".join(example.operands)))) == len(swaps):
            yield example.with_arguments(
                [
                    argument
                    if is_option(argument)
                    else (old.sub(lambda m: swaps[m[0]], argument[0]),)
                    for argument in example.arguments
                ]
            )


def completed(catalog: Catalog, line: str, fits: Callable[[str], bool] = bool) -> str:
    """A rule's words as a whole command that `fits`: with the sub-command or operands they lack."""
    call = next(innermost_calls(catalog, tokens(line)), None)
    if not call or not call.command or call.awaits_value or OPERATOR.search(encode(line)):
        return line
    if not _NO_WORK_DONE.isdisjoint(option[0] for option in call.options):
        return line
    own = call.with_arguments([argument for argument in call.arguments if argument != (FILLER,)])
    if not call.command.commands:
        return next(filter(fits, map(str, _with_operands(own, call.command))), line)
    # Many a group does something by itself, as `git remote -v` does.
    has_value = any(len(option) > 1 or "=" in option[0] for option in own.options)
    is_cut = not own.operands and (own != call or (has_value and not call.command.parent))
    return next(filter(fits, _with_sub_command(own, call.command) if is_cut else ()), line)


def _with_sub_command(call: Call, group: Command) -> Iterator[str]:
    program = group.lineage[0]
    daily = (call_of(program, tokens(text)) for text in everyday().commands)
    listed = (e for form in group.all_forms() if not form.minor for e in example_calls(form))
    for model in chain(daily, listed):
        is_inner = model.command and group in model.command.lineage[:-1]
        if is_inner and program.name.matches(model.path[0]):
            yield " ".join((str(call), *model.own_words[len(group.lineage) :]))


def _with_operands(call: Call, command: Command) -> Iterator[Call]:
    """If no example or near miss of the command does with so few."""

    def is_alike(other: Call) -> bool:
        """An option's value may stand in for an operand."""
        values = (own for own in other.options if len(own) > 1 or "=" in own[0] or own == ("--",))
        is_idle = not _NO_WORK_DONE.isdisjoint(other.own_words)
        return other.command is command and not is_idle and all(map(call.gives, values))

    given = call.operands
    examples = (example for form in command.forms for example in example_calls(form))
    texts = (text for form in command.forms for text in form.account.counter_examples)
    misses = (call_of(command.lineage[0], tokens(filled(text))) for text in texts)
    models = [*filter(is_alike, examples)]
    others = [own for own in misses if is_alike(own) and len(own.own_words) > 1]
    if near := [own for own in (*models, *others) if any(map(call.gives, own.options))]:
        models, others = near, []  # `git branch -d` needs a name, though `git branch` does not
    if len(given) == 1 and not call.options and _PATH.fullmatch(given[0]):
        files = (form for form in command.forms if isinstance(form, FileForm) and not form.minor)
        first = next((e for form in files for e in example_calls(form, file="PATH")), call)
        if first.operands[1:] == ["PATH"]:  # `grep` takes a pattern before it
            yield call.with_arguments([*first.arguments[:-1], (given[0],)])
    if any(len(other.operands) <= len(given) for other in (*models, *others)):
        return
    for model in sorted(models, key=lambda model: (len(model.operands), len(model.options))):
        operands = [(operand,) for operand in model.operands]
        if not call.arguments:
            yield call.with_arguments(model.arguments)
        elif given and given[0][0] in "/~." and operands[0][0].isalnum():  # `chown -R /`
            yield call.with_arguments([*call.options, *operands[: -len(given)], *zip(given)])
        else:
            yield call.with_arguments([*call.arguments, *operands[len(given) :]])
