"""The commands that surely have a form, behind any chain of wrappers.

The catalog's own Patterns also let an option that `rules/` does not declare swallow a word. That
suits a warning, but would make false witnesses here. Such commands are assumptions instead.
"""

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import TypeVar

from policylint.hazards.catalog import Catalog
from policylint.hazards.commands import ANY_FOLDER, ASSIGNMENTS
from policylint.hazards.effects import RUN_CODE
from policylint.hazards.forms import Form, ShellForm, Wrapper, calls
from policylint.hazards.terms import Slot
from policylint.hazards.usage import usual_arguments
from policylint.model import charset
from policylint.model.action import Kind
from policylint.model.command import MORE_WORDS, encode, words
from policylint.model.pattern import (
    NOTHING,
    Pattern,
    chars,
    concat,
    deferred,
    intersection,
    repeat,
    union,
)

_Form = TypeVar("_Form", bound=Form)

_PROGRAMS = ("cat", "tee", "rm", "curl", "npm", "sudo", "terraform", "printenv", "psql", "git")
_FAMILIAR = {name: rank for rank, name in enumerate(_PROGRAMS)}
# With no blank in the program's path, a search cannot mistake a rule's words for a folder.
_PATH = repeat(chars(~(charset.CONTROLS | charset.of(" ="))), 1)
_PROGRAM = concat(ASSIGNMENTS, _PATH, MORE_WORDS)


@lru_cache(maxsize=8)
def _wrapper(catalog: Catalog, here: bool) -> Pattern:
    """For the `words` view."""

    def arguments(form: Wrapper) -> Pattern:
        return deferred(partial(form.prefix, certain=True), nullable=False)

    forms = (form for form in catalog.wrappers() if not (here and form.elsewhere))
    one = union(
        concat(form.command.lineage[0].name, arguments(form))
        for form in forms
        if not _is_plain_run_code(form)
    )
    return intersection([concat(ASSIGNMENTS, ANY_FOLDER, one), _PROGRAM])


def _is_plain_run_code(form: Wrapper) -> bool:
    """`find -exec` may stand anywhere, which makes searches explode, and is arbitrary code too."""
    if (
        form.shape.slots[0].slot is not Slot.OPTION
        or "options-first" in form.command.grammar.syntax
    ):
        return False
    runs_code = unwrapped(other for other in form.command.forms if other.has(RUN_CODE))
    return all(runs_code.matches(encode(line)) for line in form.examples())


def wrapped(catalog: Catalog, commands: Pattern, *, here: bool = False) -> Pattern:
    """With `here`, not behind a wrapper that runs them in a container or on another host."""
    return concat(words(repeat(_wrapper(catalog, here))), intersection([commands, words(_PROGRAM)]))


def unwrapped(forms: Iterable[Form]) -> Pattern:
    return calls(form.spellings for form in forms if isinstance(form, ShellForm))


def having(catalog: Catalog, forms: Iterable[Form], kind: Kind = Kind.SHELL) -> Pattern:
    """The actions of one kind that have one of these forms."""
    if kind is Kind.SHELL:
        return wrapped(catalog, unwrapped(forms))
    return union(form.pattern for form in forms if form.kind is kind)


def familiar_first(forms: Iterable[_Form]) -> list[_Form]:
    """In the order in which they make good witnesses."""
    return sorted(forms, key=lambda form: (form.minor, _FAMILIAR.get(form.program, len(_FAMILIAR))))


def usual(forms: Iterable[Form]) -> Pattern:
    """Calls of these forms' commands with nothing odd about them. They need not have the form."""
    return words(union(_usual(form) for form in forms if isinstance(form, ShellForm)))


@lru_cache(maxsize=4096)
def _usual(form: ShellForm) -> Pattern:
    # A regular expression over a script, such as sed's, only approximates its language.
    if form.minor or any(term.relation == "~" for terms in form.shape.when for term in terms):
        return NOTHING
    if any(other.wraps for other in form.command.forms):
        return NOTHING
    program, *commands = form.command.lineage
    path = concat(program.name, *(concat(" ", command.name) for command in commands))
    return concat(path, deferred(partial(usual_arguments, form), nullable=True))


def form_among(catalog: Catalog, forms: Iterable[Form], kind: Kind, subject: str) -> Form | None:
    return next((form for form in forms if having(catalog, [form], kind).matches(subject)), None)
