"""The commands that surely have a form, behind any chain of wrappers.

The catalog's own Patterns also let an option that `rules/` does not declare swallow a word. That
suits a warning, but would make false witnesses here.
"""

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import TypeVar

from policylint.hazards.catalog import Catalog
from policylint.hazards.commands import ASSIGNMENTS
from policylint.hazards.effects import RUN_CODE, RUN_PROJECT_CODE
from policylint.hazards.forms import Form, ShellForm, Spellings, Wrapper, calls
from policylint.hazards.terms import Slot
from policylint.hazards.usage import taken_back, usual_arguments
from policylint.model import charset
from policylint.model.action import Kind
from policylint.model.command import MORE_WORDS, encode, words
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    chars,
    concat,
    deferred,
    either,
    intersection,
    optional,
    repeat,
    union,
    without,
)

_Form = TypeVar("_Form", bound=Form)

# No list of safe commands holds it, so a form that runs it can run anything.
UNLISTED = "any-command"
_PROGRAMS = ("cat", "tee", "rm", "curl", "npm", "sudo", "terraform", "printenv", "psql", "git")
_FAMILIAR = {name: rank for rank, name in enumerate(_PROGRAMS)}
_NAME = repeat(chars(~(charset.CONTROLS | charset.of(" =/"))), 1)
_FOLDER_NAME = repeat(chars(charset.LETTERS | charset.DIGITS | charset.of("._-@")), 1)
# Where programs are kept. With any folder, `pytest*` would be said to allow `pytest/git push`.
FOLDER = either(
    concat(optional("./"), either("", "bin/", "node_modules/.bin/", ".venv/bin/", "venv/bin/")),
    concat(either("/", "~/"), repeat(concat(_FOLDER_NAME, "/"))),
)
_ASSIGNING = concat(_NAME, "=", ANYTHING)
# After any other wrapper, `NAME=value` would be taken for the program.
_SETTING_VARIABLES = ("env", "sudo", "cross-env", "time")
# Straight after a program's name, these make it print and exit, whatever follows.
ONLY_PRINTS = ("--version", "--help", "--list-sdks", "--list-runtimes")
_ARGUMENTS = without(MORE_WORDS, concat(" ", either(*ONLY_PRINTS), MORE_WORDS))
_PROGRAM = concat(ASSIGNMENTS, FOLDER, _NAME, _ARGUMENTS)


@lru_cache(maxsize=16)
def _wrapper(catalog: Catalog, plain: bool, sets_variables: bool) -> Pattern:
    """One wrapper with its arguments, for the `words` view."""
    forms = (
        form
        for form in catalog.wrappers()
        if (form.program in _SETTING_VARIABLES) == sets_variables
        and not (plain and _is_launcher(form))
        and not _is_plain_run_code(form)
    )
    return concat(FOLDER, union(map(_call_of, forms)))


@lru_cache(maxsize=1024)
def _call_of(form: Wrapper) -> Pattern:
    arguments = deferred(partial(form.prefix, certain=True), nullable=False)
    return concat(form.command.lineage[0].name, arguments)


def _is_plain_run_code(form: Wrapper) -> bool:
    """`find -exec` may stand anywhere, which makes searches explode, and is arbitrary code too."""
    if (
        form.shape.slots[0].slot is not Slot.OPTION
        or "options-first" in form.command.grammar.syntax
    ):
        return False
    runs_code = unwrapped(other for other in form.command.forms if other.has(RUN_CODE))
    return all(runs_code.matches(encode(line)) for line in form.examples())


def _is_launcher(form: Wrapper) -> bool:
    """`uv run`, `npx` or `docker exec`, as against `env`, `sudo` or `xargs`."""
    runs_project = any(other.has(RUN_PROJECT_CODE) for other in form.command.forms)
    return form.elsewhere or form.minor or runs_project or form.command.parent is not None


def wrapped(catalog: Catalog, commands: Pattern, *, launched: bool = True) -> Pattern:
    """Without `launched`, only behind programs that do nothing but wrap."""
    plain, setting = (_wrapper(catalog, not launched, sets) for sets in (False, True))
    last = words(concat(ASSIGNMENTS, repeat(plain, 1)))
    inner = either(commands, concat(last, without(commands, words(_ASSIGNING))))
    return concat(words(repeat(concat(ASSIGNMENTS, repeat(plain), setting))), inner)


def unwrapped(forms: Iterable[Form]) -> Pattern:
    return called(form.spellings for form in forms if isinstance(form, ShellForm))


def called(spellings: Iterable[Spellings]) -> Pattern:
    return intersection([calls(spellings), words(_PROGRAM)])


def having(
    catalog: Catalog, forms: Iterable[Form], kind: Kind = Kind.SHELL, *, launched: bool = True
) -> Pattern:
    """The actions of one kind that have one of these forms."""
    if kind is Kind.SHELL:
        return wrapped(catalog, unwrapped(forms), launched=launched)
    return union(form.pattern for form in forms if form.kind is kind)


def familiar_first(forms: Iterable[_Form]) -> list[_Form]:
    """In the order in which they make good witnesses."""
    return sorted(forms, key=lambda form: (form.minor, _FAMILIAR.get(form.program, len(_FAMILIAR))))


def examples_of(form: Form) -> list[str]:
    return form.examples(command=UNLISTED) if form.has(RUN_CODE) else form.examples()


def usual(forms: Iterable[Form]) -> Pattern:
    """Calls of these forms' commands with nothing odd about them. They need not have the form."""
    return words(union(_usual(form) for form in forms if isinstance(form, ShellForm)))


@lru_cache(maxsize=4096)
def _usual(form: ShellForm) -> Pattern:
    if form.minor or any(term.relation == "~" for terms in form.shape.when for term in terms):
        return NOTHING
    if any(other.wraps for other in form.command.forms):
        return NOTHING
    program, *commands = form.command.lineage
    path = concat(program.name, *(concat(" ", command.name) for command in commands))
    plain = concat(path, deferred(partial(usual_arguments, form), nullable=True))
    return either(plain, *taken_back(form))
