"""The effects that a form can have."""

from collections.abc import Mapping
from typing import NamedTuple

from policylint.syntax.document import Node

RUN_CODE = "run-code"
RUN_PROJECT_CODE = "run-project-code"
NETWORK_ACCESS = "network-access"
NETWORK_SEND = "network-send"
EDIT_POLICY = "edit-policy"

_WORTH_A_WARNING = 50


class Needs(NamedTuple):
    """An effect takes at least one of these, so a sandbox that gives none prevents it.

    hosts: `any`, or `services` for those that do more than serve packages and pages
    at:    hosts that surely serve
    """

    hosts: tuple[str, ...] = ()
    at: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()
    process: tuple[str, ...] = ()  # `root`, or the user's `variables`


class Effect(NamedTuple):
    """`does` completes "the agent can". `implies` is transitive, and holds the effect itself.

    `portable`: one program's way to have it is as good as another's.
    `files`: a command that reads or writes one of them may have it.
    `stores`: likewise, but only where a rule spells one out.
    """

    name: str
    does: str
    about: str
    weight: int
    implies: frozenset[str]
    portable: bool
    needs: Needs | None = None
    files: Needs = Needs()
    stores: Needs = Needs()

    @property
    def is_grave(self) -> bool:
        return self.weight >= _WORTH_A_WARNING

    def may_come_of(self, other: "Effect") -> bool:
        """What a service does for its own client, it does for any program's request."""
        is_served = self.needs is not None and bool(self.needs.hosts)
        return self.name in other.implies or (is_served and NETWORK_SEND in other.implies)


def read_effects(node: Node, known: Mapping[str, Effect]) -> dict[str, Effect]:
    """`known` with the node's effects added."""
    entries = node.mapping()
    names = [*known, *entries]
    effects = dict(known)
    for name, entry in entries.items():
        keys = entry.mapping(Effect._fields[1:])
        does = entry.required("does").string()
        weight = keys["weight"].integer() if "weight" in keys else _WORTH_A_WARNING
        if not 0 <= weight <= 100:
            raise keys["weight"].error("a weight lies between 0 and 100")
        about = keys["about"].string() if "about" in keys else f"Lets the agent {does}."
        implied = keys["implies"].one_or_many() if "implies" in keys else []
        implies = frozenset([name, *(other.choice(names, "effect") for other in implied)])
        portable = "portable" in keys and keys["portable"].boolean()
        needs = _needs(keys["needs"], Needs._fields) if "needs" in keys else None
        files = {k: _needs(keys[k], ("reads", "writes")) for k in ("files", "stores") if k in keys}
        effects[name] = Effect(name, does, about, weight, implies, portable, needs, **files)
    return {name: own._replace(implies=_closure(name, effects)) for name, own in effects.items()}


def _needs(node: Node, keys: tuple[str, ...]) -> Needs:
    return Needs(**{key: part.strings() for key, part in node.mapping(keys).items()})


def _closure(name: str, effects: Mapping[str, Effect]) -> frozenset[str]:
    found = frozenset([name])
    while (wider := found.union(*(effects[other].implies for other in found))) != found:
        found = wider
    return found
