import json
import random
import shutil
import subprocess

import pytest

from policylint.model.errors import LimitError, ParseError
from policylint.model.pattern import ANYTHING, NOTHING, concat
from policylint.syntax.regex import Frame, escape_regex, js_regex

JSON_FRAME = Frame('{\0"a":"', '"\0}', (('"', '\\"'), ("\\", "\\\\"), ("\n", "\\n")))
CLASSES = [r"\s", r"\S", r"\w", r"\W", r"\d", "[ab]", "[^a]", '[^"]', r"[a-c\s]", r"[\w-]"]
ATOMS = [*'aabbn  -."Aé', r"\\", r"\n", r"\0", r"\x61", *CLASSES]
ANCHORS = ["^", "$", r"\b", r"\B", "(?<=a)", r"(?<!\w)"]
GROUPS = ["(", "(?:", "(?:", "(?=", "(?!", "(?<!"]
COUNTS = ["*", "+", "?", "*?", "{2}", "{1,2}", "{2,}"]
ODDITIES = [*"()[]{}*|\\", r"\1", r"\8", r"\c", r"\k", r"\u", r"\-", r"\141", r"\k<n>"]
ODDITIES += ["(?<n>a)", "{,1}", "[b-a]", r"[\d-a]", "[]", "[^]", "(?i)"]

NODE = """
const cases = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(cases.map(([source, flags, texts]) => {
  try { new RegExp(source, flags); } catch { return null; }
  return texts.map((text) => new RegExp(source, flags).test(text));
})));
"""


def random_regex(rng, depth=0):
    items = []
    for _ in range(rng.randint(1, 4 - depth)):
        roll = rng.random()
        if roll < 0.15:
            items.append(rng.choice(ANCHORS))
            continue
        if roll < 0.19:
            items.append(rng.choice(ODDITIES))
        elif roll < 0.42 and depth < 2:
            items.append(f"{rng.choice(GROUPS)}{random_regex(rng, depth + 1)})")
        else:
            items.append(rng.choice(ATOMS))
        items.append(rng.choice(COUNTS) if rng.random() < 0.3 else "")
    other = f"|{random_regex(rng, depth + 1)}" if depth < 2 and rng.random() < 0.2 else ""
    return "".join(items) + other


def framed(frame, text):
    return frame.before + text.translate(str.maketrans(dict(frame.escapes))) + frame.after


def compare_with_node(seed, count, frame):
    """How many of the regexes were valid, and how many of those were translated exactly."""
    rng = random.Random(seed)
    cases = []
    for _ in range(count):
        texts = ["".join(rng.choices('aaabbn  -"\\\nA1É', k=rng.randrange(6))) for _ in range(25)]
        cases.append((random_regex(rng), rng.choice(["", "", "", "i", "m", "s", "u", "y"]), texts))
    asked = [(source, flags, [framed(frame, t) for t in texts]) for source, flags, texts in cases]
    run = subprocess.run(
        ["node", "-e", NODE], input=json.dumps(asked), capture_output=True, text=True, check=True
    )
    valid = exact = 0
    for (source, flags, texts), answers in zip(cases, json.loads(run.stdout), strict=True):
        try:
            lower, upper, doubt = js_regex(source, flags, frame)
        except ParseError:
            assert answers is None, (source, flags)
            continue
        assert answers is not None, (source, flags)
        assert (lower is upper) == (doubt is None)
        valid, exact = valid + 1, exact + (doubt is None)
        for text, answer in zip(texts, answers, strict=True):
            assert lower.matches(text) <= answer <= upper.matches(text), (source, flags, text)
    return valid, exact


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
@pytest.mark.parametrize("frame", [Frame(), JSON_FRAME], ids=["plain", "in-json"])
def test_random_regexes_match_as_in_node(frame):
    valid, exact = compare_with_node(7, 600, frame)
    assert valid > 450
    assert exact > 0.85 * valid


@pytest.mark.parametrize(
    ("source", "matching", "other"),
    [
        (r"^git\b(?!.*\b(push|reset|clean|rebase|--force)\b)", "git pushy", "git -C . push"),
        (r"^git ((?!push|reset).)*$", "git pus h", "git x pupush y"),
        (r"^npm (\w+\b ?)+$", "npm run x", "npm run x;"),
        (r"(?<![\w-])rm\s", "sudo rm x", "docker --rm x"),
        (r"^a{1000}$", "a" * 1000, "a" * 999),
    ],
)
def test_everyday_regexes_are_exact(source, matching, other):
    lower, _, doubt = js_regex(source)
    assert (doubt, lower.matches(matching), lower.matches(other)) == (None, True, False)


def test_an_anchored_regex_leads_with_its_literal():
    assert js_regex("^git status").lower is concat("git status", ANYTHING)
    assert js_regex('"a":"git status', "", JSON_FRAME).lower is concat("git status", ANYTHING)
    assert js_regex('"a":"^git', "", JSON_FRAME).upper is NOTHING


def test_what_is_not_regular_lies_between_bounds():
    lower, upper, doubt = js_regex(r"^cp (\w+) \1$|^ls")
    assert "back-reference" in doubt
    assert [lower.matches(text) for text in ("ls", "cp a a")] == [True, False]
    assert [upper.matches(text) for text in ("cp a a", "mv a a")] == [True, False]


def test_flags_inside_a_group_need_a_newer_engine():
    lower = js_regex("^a(?-i:b)c", "i", modifiers=True).lower
    assert (lower.matches("AbC"), lower.matches("ABC")) == (True, False)
    with pytest.raises(ParseError):
        js_regex("(?i:a)")


@pytest.mark.parametrize(
    "source", ["a{1001}", "a{" + "9" * 5000 + "}", "((a{999}){999}){999}", "(" * 99, "a" * 20_001]
)
def test_oversized_regexes_are_refused(source):
    with pytest.raises(LimitError):
        js_regex(source)


@pytest.mark.parametrize("source", ["^(?:(?!a.{40}b).)*$", "^" + "a?b?" * 2000 + "$"])
def test_a_translation_that_explodes_claims_nothing(source):
    assert js_regex(source)[:2] == (NOTHING, ANYTHING)


def test_escaped_text_matches_itself_alone():
    text = r"a.b*c+(d)[e]{1}^$|?\/-"
    lower = js_regex(f"^{escape_regex(text)}$", "u").lower
    assert (lower.matches(text), lower.matches(text.replace(".", "x"))) == (True, False)
