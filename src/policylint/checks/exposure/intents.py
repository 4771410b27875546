"""What a deny or an ask shows its author to care about, whatever the other rules say."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain

from policylint.hazards.calls import Call, call_of, innermost_calls, is_option, tokens
from policylint.hazards.catalog import Catalog
from policylint.hazards.effects import RUN_CODE, RUN_PROJECT_CODE
from policylint.hazards.everyday import everyday, secret_files
from policylint.hazards.forms import ShellForm
from policylint.hazards.respelling import FILLER, completed, example_calls
from policylint.model import glob
from policylint.model.action import Action, Kind, Places
from policylint.model.command import SIMPLE_COMMANDS, encode
from policylint.model.glob import Glob
from policylint.model.pattern import NOTHING, Pattern
from policylint.solver.answers import Found
from policylint.solver.search import search

ANY_FILE = "todo.txt"


class Intent:
    """It holds no place in a file, so the policies before and after an edit share it."""

    def __init__(
        self,
        kind: Kind,
        pattern: Pattern,
        core: Pattern,
        globs: tuple[Glob, ...],
        places: Places,
        catalog: Catalog,
    ) -> None:
        self.kind = kind
        self.globs = globs
        self.catalog = catalog
        self._pattern = pattern
        self._core = core
        self.places = places

    def matches(self, action: Action) -> bool:
        return self._pattern.matches(self.places.subject(action))

    @cached_property
    def sample(self) -> Action | None:
        """An action that a person might attempt, and that the rule matches."""
        for action in self._samples():
            is_simple = self.kind is not Kind.SHELL or SIMPLE_COMMANDS.matches(encode(action.value))
            if is_simple and self.matches(action):
                return action
        return None

    def _samples(self) -> Iterator[Action]:
        if self.kind.is_path and not self.globs:
            yield from (Action(self.kind, path) for path in _likely_paths(""))
        for named in self.globs:
            if self.kind.is_path:
                yield from (Action(self.kind, path) for path in _likely_paths(named.text))
            if self.kind is Kind.SHELL:
                pieces = glob.pieces(named.text)
                yield from self._known_commands(pieces[0]) if any(pieces[1:]) else ()
                # `data/*.json` stands for a file with a name.
                named_file = (re.sub(r"/$", "/app", own) for own in pieces[:-1])
                text = (
                    "".join((*named_file, pieces[-1])) if pieces[-1][:1] == "." else "".join(pieces)
                )
                yield Action(self.kind, " ".join(text.split()))
            yield from named.examples()
        answer = search(self.kind, [self._core]) if not self.globs else None
        if isinstance(answer, Found):
            yield from self._known_commands(answer.subject) if self.kind is Kind.SHELL else ()
            yield self.places.action(self.kind, answer.subject)

    def _known_commands(self, start: str) -> Iterator[Action]:
        """The examples of the program that this text starts with, the plainest first."""
        program = self.catalog.program(start.partition(" ")[0])
        forms = (f for f in program.all_forms() if f.effect and not f.minor) if program else ()
        calls = [call for form in forms for call in example_calls(form)]
        calls.sort(key=lambda call: len(call.options))
        return (Action(Kind.SHELL, str(call)) for call in calls)

    @cached_property
    def typical(self) -> Action | None:
        """`sample`, as a whole command. None for a command whose program the guard leaves open."""
        if self.kind is not Kind.SHELL:
            return self.sample
        line = str(self.full_call)
        actions = (Action(Kind.SHELL, own) for own in (completed(self.catalog, line), line))
        return next(filter(self.matches, actions), None) if self.full_call else None

    @cached_property
    def is_sensitive(self) -> bool:
        text = self.sample.value.lower() if self.sample else ""
        return any(word in text for word in everyday().sensitive)

    @cached_property
    def saves_context(self) -> bool:
        """It keeps bulky files out of the model's sight, and protects nothing."""
        if self.kind is not Kind.READ or self.sample is None or self.is_sensitive:
            return False
        return not set(re.split(r"[/.-]", self.sample.value.lower())).isdisjoint(everyday().bulky)

    @cached_property
    def call(self) -> Call | None:
        """The command that a shell guard names; None if it is just text to look for."""
        if self.kind is not Kind.SHELL or self.sample is None:
            return None
        words = tokens(self.sample.value)
        call = max(innermost_calls(self.catalog, words), key=_how_well_known, default=None)
        if call is None or (self._starts_anywhere and not (call.command and len(words) > 1)):
            return None
        if call.lead:  # `sudo rm` guards the wrapper's use, not `rm`
            return call_of(self.catalog.program(words[0]), words)
        return call.with_arguments([a for a in call.arguments if a != (FILLER,)])

    @property
    def _starts_anywhere(self) -> bool:
        return self._core.after("unlisted-program ") is not NOTHING

    @cached_property
    def forms(self) -> list[ShellForm]:
        """The forms that its own words have, the worst first; the conditional ones if any."""
        call = self.call
        if call is None or call.command is None:
            return []
        near = (form for command in call.command.lineage for form in command.forms)
        forms = [form for form in near if form.effect and not form.has(RUN_PROJECT_CODE)]
        if not call.arguments:
            held = [f for f in forms if self._is_the_point_of(f, call) and not f.minor]
        else:
            held = [form for form in forms if call.has(form) or call.has(form, "app")]
            held = [form for form in held if not form.is_unconditional] or (
                [] if call.options else held  # it guards an option of which nothing is known
            )
        return sorted(
            held, key=lambda form: (form.minor, -form.effect.weight if form.effect else 0)
        )

    def _is_the_point_of(self, form: ShellForm, call: Call) -> bool:
        """For a guard on a whole command: what people run that command for."""
        if form.command is not call.command:
            return form.is_unconditional and not form.shape.unless
        return form.is_unconditional or form.evident

    @cached_property
    def is_aimed(self) -> bool:
        """It names a target (`rm -rf /`) that its form does not need (`chmod 777`)."""
        call = self.call
        if call is None or not self.forms:
            return False
        arguments = call.arguments
        places = (place for place, argument in enumerate(arguments) if not is_option(argument))
        others = (
            call.with_arguments([*arguments[:n], ("app",), *arguments[n + 1 :]]) for n in places
        )
        unguarded = (other for other in others if not self.matches(Action(Kind.SHELL, str(other))))
        return any(other.has(self.forms[0]) for other in unguarded)

    @cached_property
    def full_call(self) -> Call | None:
        """`call` as a person would complete it."""
        if self.call is None or self.is_aimed:
            return self.call
        command = self.call.command
        inner = (form for own in (command.walk() if command else ()) for form in own.forms)
        usual = (form for form in inner if not form.minor and not form.has(RUN_CODE))
        slight = (f for f in command.forms if f.effect) if command and command.parent else ()
        forms = chain(self.forms, usual, (form for form in slight if not form.has(RUN_CODE)))
        examples = (call for form in forms for call in example_calls(form))
        fitting = (c for c in examples if self.matches(Action(Kind.SHELL, str(c))))
        return next(fitting, self.call)


intent_of = lru_cache(maxsize=4096)(Intent)


def _how_well_known(call: Call) -> tuple[int, bool]:
    """Tells apart a team's entry for a program and the bundled one."""
    forms = call.command.forms if call.command else ()
    return len(call.path), any(form.effect and call.has(form) for form in forms)


def _likely_paths(text: str) -> Iterator[str]:
    yield ANY_FILE
    yield from secret_files(text)
    folder, name = posixpath.split(text.removeprefix("**/"))
    if name.strip("*") == "" and "*" not in folder:
        yield posixpath.join(folder, ANY_FILE)
    elif name.startswith("*") and "*" not in folder:
        yield posixpath.join(folder, "".join(glob.pieces(name)).lstrip(".") + ".txt")
