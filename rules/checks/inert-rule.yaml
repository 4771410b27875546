summary: The rule loads but cannot match what it names
severity: error for a guard; warning for an allow
why: |
  The agent accepts the rule and never applies it as meant: the tool has another name, the syntax
  is taken literally, or the path starts from another folder than the author thought.
examples:
  - title: One slash starts at the project, not at the root
    wrong:
      .claude/settings.json: |
        {"permissions": {"deny": ["Read(/etc/ssh/**)"]}}
    right:
      .claude/settings.json: |
        {"permissions": {"deny": ["Read(//etc/ssh/**)"]}}
  - title: Two words in one element
    wrong:
      .codex/rules/default.rules: |
        prefix_rule(pattern=["npm publish"], decision="forbidden")
    right:
      .codex/rules/default.rules: |
        prefix_rule(pattern=["npm", "publish"], decision="forbidden")
