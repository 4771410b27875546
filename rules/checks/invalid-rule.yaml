summary: The agent drops the rule
severity: error for a guard; warning for an allow
why: |
  The file loads, but this rule is malformed and is left out. Nothing in a session shows that a
  deny is missing until the agent does what it should have stopped.
examples:
  - title: A missing parenthesis
    wrong:
      .claude/settings.json: |
        {"permissions": {"deny": ["Bash(terraform apply *"]}}
    right:
      .claude/settings.json: |
        {"permissions": {"deny": ["Bash(terraform apply *)"]}}
