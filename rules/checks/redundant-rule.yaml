summary: Removing the rule changes no decision
severity: info
why: |
  Saved approvals pile up until nobody reads the list. A rule is redundant when other rules, alone
  or together, or the agent's built-in allows give everything that it matches the same decision. Of
  two equal rules one is reported, and all that are reported can be removed together:
  `policylint check --fix` does so.

  A rule that restates a mode or a default is not reported, nor is a shared rule that only a
  personal file covers: both matter as soon as another layer differs.
examples:
  - title: An approval inside a broader rule
    wrong:
      .claude/settings.json: |
        {
          "permissions": {
            "allow": [
              "Bash(cargo fmt *)",
              "Bash(cargo fmt --check)"
            ]
          }
        }
    right:
      .claude/settings.json: |
        {"permissions": {"allow": ["Bash(cargo fmt *)"]}}
