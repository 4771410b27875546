summary: The agent ignores or refuses the file
severity: error
why: |
  One slip can cost a whole file. Claude Code skips a settings file that has a comment, a trailing
  comma or a wrong value for a key that it knows, and its denies go with it. Codex loses the rules
  of every file to an error in one. The finding says how many guards are lost.
examples:
  - title: A trailing comma
    wrong:
      .claude/settings.json: |
        {
          "permissions": {
            "deny": ["Read(.env)", "Bash(ssh *)",]
          }
        }
    right:
      .claude/settings.json: |
        {
          "permissions": {
            "deny": ["Read(.env)", "Bash(ssh *)"]
          }
        }
  - title: Another agent's name for a decision
    wrong:
      .codex/rules/default.rules: |
        prefix_rule(pattern=["ssh"], decision="deny")
    right:
      .codex/rules/default.rules: |
        prefix_rule(pattern=["ssh"], decision="forbidden")
