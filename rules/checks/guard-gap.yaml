summary: A deny or ask misses another spelling of what it guards
severity: warning where the other spelling runs with no prompt; info where it prompts. What a sandbox confines is no finding
why: |
  Rules match text, and a command has many spellings: options move, bundle and have synonyms, and a
  global option can come before the sub-command. A guard shows what its author wants stopped; the
  finding shows the same thing getting past it. Paths and domains are tested likewise.

  No list of spellings is complete. Guard the whole sub-command, or narrow the allow so that other
  spellings prompt. A program that `rules/` does not know is tested with reordered options, an
  option in front and another path.
examples:
  - title: One spelling of a force push
    wrong:
      .claude/settings.json: |
        {
          "permissions": {
            "allow": ["Bash(git push *)"],
            "deny": ["Bash(git push --force *)"]
          }
        }
    right:
      .claude/settings.json: |
        {
          "permissions": {
            "ask": ["Bash(git push *)", "Bash(git * push *)", "Bash(git * push)"]
          }
        }
  - title: An option before the sub-command
    wrong:
      .codex/rules/default.rules: |
        prefix_rule(pattern=["terraform"], decision="allow")
        prefix_rule(pattern=["terraform", "destroy"], decision="forbidden")
    right:
      .codex/rules/default.rules: |
        prefix_rule(pattern=["terraform", "plan"], decision="allow")
  - title: A glob that needs a folder
    wrong:
      opencode.json: |
        {"permission": {"bash": "ask", "read": {"**/secrets.json": "deny"}}}
    right:
      opencode.json: |
        {"permission": {"bash": "ask", "read": {"*secrets.json": "deny"}}}
