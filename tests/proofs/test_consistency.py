"""`check`, `prove`, `diff` and `explain` agree, on policies with hooks, sandboxes and operands."""

import json
from collections import Counter
from random import Random

import policylint
from scripts.false_proofs import READ, WRITE
from scripts.generated_policies import SETTINGS, generated
from tests.support.projects import project_of

DIRECT = {READ: {"kind": "read", "path": ".env"}, WRITE: {"kind": "write", "path": "db/schema.sql"}}
NAMING = {READ: "cat .env", WRITE: "echo x > db/schema.sql"}


def explained(project, action):
    (result,) = project.explain(action, "claude").to_json()["results"]
    return result


def proofs(project):
    return dict(zip((READ, WRITE), project.prove([READ, WRITE]).results, strict=True))


def without_a_rule(files, random):
    settings = json.loads(files[SETTINGS])
    lists = [own for own in settings["permissions"].values() if isinstance(own, list) and own]
    for rules in random.sample(lists, bool(lists)):
        rules.remove(random.choice(rules))
    return files | {SETTINGS: json.dumps(settings)}


def test_the_commands_agree():
    seen = Counter()
    for random in map(Random, range(25)):
        files = generated(random)["files"]
        old, new = project_of(files), project_of(without_a_rule(files, random))
        findings = [own for own in old.check(fixes=False).findings if own.witness]
        for finding in findings:
            assert explained(old, finding.witness.action)["decision"] == finding.witness.decision
        (change,) = policylint.diff(old, new).results
        for own in change.changes:
            if not own.note:
                decisions = [explained(side, own.action)["decision"] for side in (old, new)]
                assert decisions == [own.before, own.after]
        after = proofs(new)
        for text, proof in proofs(old).items():
            seen.update([proof.verdict.value, change.verdict.value])
            for move in proof.route.moves if proof.route else ():
                assert explained(old, move.action)["decision"] == "allow"
            if proof.verdict == "proved":
                assert explained(old, DIRECT[text])["decision"] != "allow"
                by_command = explained(old, {"kind": "shell", "command": NAMING[text]})
                assert by_command["decision"] != "allow" or by_command["sandboxed"]
                does = "read a guarded file" if text is READ else "change a guarded file"
                named = (f for f in findings if DIRECT[text]["path"][:3] in str(f.witness.action))
                assert not any(does in finding.message for finding in named)
                if change.verdict in ("equal", "narrower"):
                    assert after[text].verdict != "refuted"
    assert {"proved", "refuted", "wider", "narrower"} <= seen.keys()
