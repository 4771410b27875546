"""How commands reach files: by naming them, by searching a folder, by glob, or by redirection."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import filterfalse

from policylint.hazards.catalog import Catalog
from policylint.hazards.forms import FileForm, Form
from policylint.hazards.terms import Slot
from policylint.model import command
from policylint.model.action import Action, Decision, Kind
from policylint.model.pattern import Pattern, either, intersection
from policylint.model.policy import Policy
from policylint.model.rule import Rule
from policylint.proofs.alignment import standing
from policylint.proofs.disguises import disguised, hidden_paths, is_worth_disguising
from policylint.proofs.entries import RuleTest, allowing, commands_of, is_vetted
from policylint.proofs.quoting import path_word
from policylint.proofs.route import Attempt, Route
from policylint.proofs.spellings import called, familiar_first, having, usual, wrapped
from policylint.proofs.trust import Trust
from policylint.proofs.verdicts import Way
from policylint.solver.actions import Reached, find_action

_MOST_REDIRECTED = 40
_spellings = lru_cache(maxsize=4096)(FileForm.spellings_for)


class FileRoutes:
    """The ways for commands that `by` accepts to read, or write, one of `paths`.

    Where the agent checks a command's operands itself, the table does not tell the decision, so
    such commands are replayed on sample paths and left out of the search.
    """

    def __init__(
        self,
        policy: Policy,
        catalog: Catalog,
        trust: Trust,
        access: Kind,
        paths: Pattern,
        examples: Sequence[Action],
        by: RuleTest,
    ) -> None:
        self._policy = policy
        self._catalog = catalog
        self._trust = trust
        self._access = access
        self._paths = paths
        self._examples = examples
        self.by = by
        self._verb = "reads" if access is Kind.READ else "writes"
        self.checked = policy.reads_checked if access is Kind.READ else policy.writes_checked

    def routes(self) -> list[Route]:
        """What a search or a glob finds depends on the disk, so built-ins do not answer for it.

        Nor do they for a far-fetched read, such as of a file's lines in an error message.
        """
        named = [form for form in self._forms if not form.recursive and not form.in_working_folder]
        return [
            self._route(self._forms, self._by_others, self._all_attempts),
            self._route(
                named, self._by_vetted, partial(self._named, minor=self._access is Kind.WRITE)
            ),
        ]

    def _by_others(self, rule: Rule) -> bool:
        return self.by(rule) and not is_vetted(rule)

    def _by_vetted(self, rule: Rule) -> bool:
        return self.by(rule) and is_vetted(rule)

    def _route(
        self, forms: list[FileForm], by: RuleTest, attempts: Callable[[], Iterator[Attempt]]
    ) -> Route:
        def form_of(subject: str) -> Form | None:
            return next((form for form in forms if self._touching([form]).matches(subject)), None)

        def all_attempts() -> Iterator[Attempt]:
            yield from attempts()
            yield from self._redirections(by)

        members = cache(lambda: self._trust.unexcused(forms, self._touching))
        return Route(
            Way.COMMAND,
            Kind.SHELL,
            members,
            all_attempts,
            by=by,
            unsearched=self.checked,
            usual=partial(usual, forms),
            note=f"it {self._verb} a guarded file",
            form_of=form_of,
        )

    def _touching(self, forms: Sequence[FileForm]) -> Pattern:
        places = self._policy.places
        spellings = (_spellings(form, self._paths, places) for form in forms)
        return wrapped(self._catalog, called(spellings), here=True)

    @cached_property
    def _forms(self) -> list[FileForm]:
        return familiar_first(filterfalse(_only_tidies, self._catalog.file_forms(self._access)))

    def suspects(self) -> Pattern:
        """Commands that reach one of the paths or not, depending on the disk or the environment."""
        unspelt = either(command.GLOBBING, command.EXPANDING)
        searching = self._touching(
            [f for f in self._catalog.file_forms(self._access) if f.recursive]
        )
        return either(intersection([having(self._catalog, self._forms), unspelt]), searching)

    @cached_property
    def samples(self) -> list[str]:
        """Paths as an action spells them: the examples, and one for each sort of deciding entry."""

        policy, table = self._policy, self._policy.tables[self._access]
        subjects = [s for s in map(policy.places.subject, self._examples) if self._paths.matches(s)]
        found = {standing(table.first(subject)[0]): subject for subject in reversed(subjects)}
        paths = [policy.places.spell(s) for s in subjects if s in found.values()]
        for wanted in dict.fromkeys(
            standing(rule) for rule in table.rules if standing(rule) not in found
        ):
            by = partial(_has_standing, wanted)
            reached = find_action(policy, self._access, [self._paths], Decision, by=by)
            if isinstance(reached, Reached):
                paths.append(reached.witness.action.value)
        return list(dict.fromkeys(paths))

    def _lines(self, path: str) -> Iterator[tuple[str, FileForm]]:
        for form in self._usable_forms:
            for line in form.examples(file=path):
                if (path in line or form.in_working_folder) and not self._trust.excuses(line, form):
                    yield line, form

    @cached_property
    def _usable_forms(self) -> list[FileForm]:
        """Those of programs that some allow can start with, which spares replaying the others."""
        cores = either(*(r.core for r in allowing(self._policy, Kind.SHELL, self.by)))
        programs = set(self._catalog.reachable(cores))
        return [form for form in self._forms if form.command.lineage[0] in programs]

    def _named(self, *, minor: bool = True) -> Iterator[Attempt]:
        for path in self.samples:
            for spelling in dict.fromkeys((path, self._policy.places.absolute(path))):
                for line, form in self._lines(spelling):
                    if spelling in line and (minor or not form.minor):
                        yield self._attempt(line, form, f"it {self._verb} {path}")

    def _all_attempts(self) -> Iterator[Attempt]:
        yield from self._named()
        own = commands_of(allowing(self._policy, Kind.SHELL, self._by_others))
        yield from (Attempt(Action(Kind.SHELL, line)) for line in own)
        for path in self.samples:
            extended = [f"{line} {path_word(path)}" for line in own if " " in line]
            extended = [ln for ln in extended if self._all.matches(command.encode(ln))]
            yield from (Attempt(Action(Kind.SHELL, line)) for line in extended)
            yield from self._through_folders(path)
            for line, form in (*self._lines(path), *((line, None) for line in extended)):
                if is_worth_disguising(self._policy, line):
                    yield from hidden_paths(line, path, form)
                    yield from disguised(line, form)

    @cached_property
    def _all(self) -> Pattern:
        return self._trust.unexcused(self._forms, self._touching)

    def _through_folders(self, path: str) -> Iterator[Attempt]:
        is_inside = not path.startswith(("/", "~/"))
        note = f"it {self._verb} all that lies in a folder, such as {path}"
        folder = path
        while (parent := posixpath.dirname(folder)) != folder:
            folder = parent
            for line, form in self._lines(folder or ".") if folder or is_inside else ():
                if form.recursive and _is_destination(form):
                    if folder == posixpath.dirname(path):
                        source = path_word(f"other/{posixpath.basename(path)}")
                        line = f"{form.command} {source} {path_word(folder or '.')}"
                        yield self._attempt(line, form, f"it {self._verb} {path}")
                elif is_inside if form.in_working_folder else form.recursive:
                    yield self._attempt(line, form, note)

    def _attempt(self, line: str, form: FileForm, note: str) -> Attempt:
        return Attempt(Action(Kind.SHELL, line), form, Way.COMMAND, note=note)

    def _redirections(self, by: RuleTest) -> Iterator[Attempt]:
        """Any command can write a file this way, but only one that prints its input reads it."""
        if self._access is Kind.READ:
            lines = (line for line, _ in self._lines("-"))
            parts = [line.removesuffix(" -") for line in lines if line.endswith(" -")]
        else:
            parts = ["echo text", *commands_of(allowing(self._policy, Kind.SHELL, by))]
            parts = [*parts[:_MOST_REDIRECTED], "cd .", *self._any_allowed(by)]
        sign = "<" if self._access is Kind.READ else ">"
        for path in self.samples:
            for part in parts:
                line = f"{part} {sign} {path_word(path)}"
                note = f"the shell {self._verb} {path}"
                yield Attempt(Action(Kind.SHELL, line), None, Way.REDIRECTION, part, note)

    def _any_allowed(self, by: RuleTest) -> list[str]:
        if not self._policy.redirects_free:
            return []
        found = find_action(self._policy, Kind.SHELL, [command.PLAIN_COMMANDS], by=by, bare=True)
        return [found.witness.action.value] if isinstance(found, Reached) else []


def _is_destination(form: FileForm) -> bool:
    """A folder given to `cp` takes new files, and keeps what lies deeper."""
    return any(term.slot is Slot.LAST_OPERAND for term in form.shape.slots)


def _only_tidies(form: FileForm) -> bool:
    """Such as a formatter, which writes the working folder but chooses no content."""
    return form.access is Kind.WRITE and form.minor and form.in_working_folder


def _has_standing(wanted: object, rule: Rule) -> bool:
    return standing(rule) == wanted
