"""One run of `compile`, and the project as it leaves it."""

from policylint import Decision
from tests.support.projects import project_of, shell


class Compilation:
    def __init__(self, files, target, source="claude", **options):
        self.target = target
        self.result = project_of(files).compile(target, source=source, **options)
        self.written = {new.path: new.text for _, new in self.result.files}
        self.files = files | self.written
        self.project = project_of(self.files)

    def outcome(self, action):
        action = shell(action) if isinstance(action, str) else action
        return self.project.explain(action, self.target).results[0].outcome

    def decision(self, action):
        return self.outcome(action).decision

    def runs_unconfined(self, line):
        return self.decision(line) is Decision.ALLOW and not self.outcome(line).sandboxed

    def carried(self, text):
        return next(rule for rule in self.result.rules if rule.origin.text == text)

    @property
    def exceptions(self):
        return [str(gap.example.action) for gap in self.result.unrestrained if gap.example]
