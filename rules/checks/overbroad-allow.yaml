summary: An allow also permits an effect that it does not look like
severity: warning; info where the author most likely chose the effect
why: |
  A wildcard admits every option and sub-command. `tar *` runs any command through `--to-command`,
  `gh api *` deletes repositories, and `git diff*` also matches `git difftool`. The finding shows
  the worst such command that the agent really runs with no prompt. An allow of paths that takes
  in `~/.ssh`, and one of hosts that takes in a stranger's domain (`*example.com`), count too.

  It is info where the rule evidently asks for the effect (`python *`, `npm publish *`), and where
  one more way to run code changes nothing because another allow gives one on purpose. What programs
  can do comes from `rules/`; add your own under `programs` in `policylint.yaml`.
examples:
  - title: An option that runs a command
    wrong:
      .claude/settings.json: |
        {
          "permissions": {
            "allow": ["Bash(git fetch *)"]
          }
        }
    right:
      .claude/settings.json: |
        {
          "permissions": {
            "allow": ["Bash(git fetch)", "Bash(git fetch origin)"]
          }
        }
  - title: A wildcard with no space before it
    wrong:
      .claude/settings.json: |
        {
          "permissions": {
            "allow": ["Bash(git diff*)"]
          }
        }
    right:
      .claude/settings.json: |
        {
          "permissions": {
            "allow": ["Bash(git diff *)"]
          }
        }
  - title: A prefix that is too short
    wrong:
      .codex/rules/default.rules: |
        prefix_rule(pattern=["gh"], decision="allow")
    right:
      .codex/rules/default.rules: |
        prefix_rule(pattern=["gh", "pr", "view"], decision="allow")
