from random import Random

from policylint.compare import listing, tables
from policylint.compare.alignment import unshared
from policylint.compare.policies import Wanted, compare
from policylint.model.action import Decision, Kind
from policylint.model.hook import Hook
from policylint.model.policy import FileTool, LineRule
from policylint.model.sandbox import Sandbox
from policylint.model.source import Source
from tests.support.toy import (
    UNIVERSE,
    Entry,
    outcomes_of_opaque,
    plain_decision,
    random_entries,
    toy,
)


def edited(random, entries):
    result = list(entries)
    for _ in range(random.randint(1, 2)):
        moved = [result.pop(random.randrange(len(result)))] if result else []
        added = random.choice([[], moved, moved + random_entries(random, 2, opaque=0.1)])
        for entry in added:
            result.insert(random.randint(0, len(result)), entry)
    return result


def check_against_enumeration(seed):
    random = Random(seed)
    old = random_entries(random, opaque=0.1)
    new = edited(random, old)
    defaults = random.choice([("ask", "ask"), ("allow", "allow"), ("ask", "deny")])
    comparison = compare([(toy(*old, default=defaults[0]), toy(*new, default=defaults[1]))])

    def decisions(command, matching):
        sides = zip((old, new), defaults, strict=True)
        return [Decision(plain_decision(*side, command, matching)) for side in sides]

    for matching in outcomes_of_opaque(old, new):
        pairs = (decisions(command, matching) for command in UNIVERSE)
        real = {after.strictness < before.strictness for before, after in pairs if before != after}
        assert real <= {found.widens for found in comparison.changes + comparison.doubts}
        for change in comparison.changes:
            assert decisions(change.action.value, matching) == [change.before, change.after]
            assert change.widens == (change.after.strictness < change.before.strictness)
    is_regular = not any(entry.opaque for entry in old + new)
    assert not (is_regular and comparison.doubts)
    return comparison.verdict


def test_agrees_with_enumeration():
    verdicts = {check_against_enumeration(seed) for seed in range(400)}
    assert verdicts == {"equal", "wider", "narrower", "mixed", "undecided"}


def test_z3_notices_an_alignment_that_ignores_order(monkeypatch):
    def by_pattern_only(old, new):
        gone, added = unshared(old, new)
        kept = {rule.pattern for rule in gone} & {rule.pattern for rule in added}
        return [[rule for rule in side if rule.pattern not in kept] for side in (gone, added)]

    monkeypatch.setattr(tables, "unshared", by_pattern_only)
    old, new = toy(("deny", "a*"), ("allow", "*b")), toy(("allow", "*b"), ("deny", "a*"))
    (doubt,) = compare([(old, new)]).doubts
    assert doubt == (True, "z3 did not confirm the search")


def test_looks_only_at_the_rule_that_changed():
    rules = [("allow", f"tool{number} *") for number in range(500)]
    old, new = toy(*rules), toy(*reversed(rules[1:]), ("allow", "make *"))
    gone, added = unshared(old.tables[Kind.SHELL], new.tables[Kind.SHELL])
    assert [rule.origin.text for rule in gone + added] == ["allow tool0 *", "allow make *"]
    changes = compare([(old, new)]).changes
    assert [(str(c.action), c.after, c.removed) for c in changes] == [
        ("make", "allow", False),
        ("tool0", "ask", True),
    ]


def test_an_opaque_rule_on_both_sides_does_not_spoil_equality():
    guard = Entry("deny", "git *", opaque=True)
    old = toy(guard, ("allow", "git *"), ("allow", "git log *"))
    assert compare([(old, toy(guard, ("allow", "git *")))]).is_proved_equal


def test_removing_an_opaque_guard_is_undecided():
    old = toy(Entry("deny", "git *", opaque=True), ("allow", "git *"))
    assert compare([(old, toy(("allow", "git *")))]).verdict == "undecided"


def test_leaving_the_sandbox_is_wider():
    old = toy(Entry("allow", "make *", sandboxed=True))
    (change,) = compare([(old, toy(("allow", "make *")))]).changes
    assert (change.widens, change.note) == (True, "now outside the sandbox")


def test_a_larger_sandbox_is_wider():
    def confined(writable):
        sandbox = Sandbox(toy(("allow", writable, "write")).tables)
        return toy(Entry("allow", "*", sandboxed=True), sandbox=sandbox)

    assert compare([(confined("src/**"), confined("**"))]).verdict == "wider"
    assert compare([(confined("**"), confined("src/**"))]).verdict == "narrower"
    assert compare([(confined("**"), confined("**"))]).is_proved_equal


def test_a_file_tool_is_compared_too():
    def with_tool(*entries):
        return toy(file_tools=(FileTool("Patch", Kind.WRITE, toy(*entries).tables[Kind.WRITE]),))

    (change,) = compare([(with_tool(), with_tool(("allow", "notes.md", "write")))]).changes
    assert str(change.action) == "tool Patch notes.md"


def test_a_rule_on_a_whole_line_is_replayed():
    line = "make && make install"
    origin = toy(("allow", line)).rules[0].origin
    new = toy(("allow", line), line_rules=(LineRule(line, origin, True, (line,)),))
    (change,) = compare([(toy(), new)]).changes
    assert (str(change.action), change.after) == ("make && make install", "allow")


def test_a_changed_hook_or_an_unloadable_policy_is_undecided():
    hook = Hook(Source("toy.rules", "./guard.sh").first_line, frozenset([Kind.SHELL]))
    assert compare([(toy(hooks=(hook,)), toy())]).verdict == "undecided"
    assert compare([(toy(hooks=(hook,)), toy(hooks=(hook,)))]).verdict == "equal"
    assert compare([(toy(), toy(loads=False))]).verdict == "undecided"


def test_narrower_is_not_said_where_z3_was_not_asked():
    pairs = [(toy(("allow", "make"), ("allow", "ls")), toy())]
    assert [compare(pairs, wanted).verdict for wanted in Wanted] == ["narrower", *["undecided"] * 2]


def test_narrower_is_not_said_while_wider_is_in_doubt():
    new = toy(Entry("allow", "curl *", opaque=True), ("deny", "rm *"))
    assert compare([(toy(), new)]).verdict == "undecided"


def test_a_search_that_is_cut_short_names_its_rule_and_leaves_the_verdict(monkeypatch):
    old = toy(("allow", "git * --force"))
    new = toy(("deny", "rm"), ("ask", "git push *"), ("allow", "git * --force"))
    whole = compare([(old, new)])
    assert ([c.cause.text for c in whole.changes], whole.doubts) == (
        ["deny rm", "ask git push *"],
        (),
    )
    for name in ("_FEW_SEARCHES", "_TO_SHARE", "_FOR_EACH", "_WITHOUT_WRAPPERS"):
        monkeypatch.setattr(listing, name, 0)
    cut = compare([(old, new)])
    assert cut.verdict == whole.verdict == "narrower"
    assert cut.doubts == ((False, "whether more is newly stopped, for ask git push *"),)
