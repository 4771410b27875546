summary: One agent permits what another in the same project denies
severity: warning where the other agent has an allow for it, or could take the same deny; otherwise info
why: |
  A guard in one agent's file does nothing for a colleague who uses another. The finding stands at
  the guard, and shows an action that it stops and that the other agent runs with no prompt. All
  guards that one agent lacks are one warning.
examples:
  - title: A push denied here and allowed there
    wrong:
      .claude/settings.json: |
        {
          "permissions": {
            "deny": ["Bash(git push *)"]
          }
        }
      .codex/rules/default.rules: |
        prefix_rule(pattern=["git", "push"], decision="allow")
    right:
      .claude/settings.json: |
        {
          "permissions": {
            "deny": ["Bash(git push *)"]
          }
        }
      .codex/rules/default.rules: |
        prefix_rule(pattern=["git", "push"], decision="forbidden")
