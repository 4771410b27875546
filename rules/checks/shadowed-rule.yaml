summary: Other rules, alone or together, always decide first, and differently
severity: warning; error where a guard loses to an allow; info where a more personal file overrides it
why: |
  A shadowed rule never takes effect, so the policy does not do what it appears to do. Most come
  from carrying one agent's precedence to another: an allow is no exception to a deny in Claude
  Code or Codex, and in OpenCode a catch-all written last beats everything above it.

  The finding names a minimal set of rules that hide it, and an action that shows it.
examples:
  - title: An allow meant as an exception to a deny
    wrong:
      .claude/settings.json: |
        {
          "permissions": {
            "allow": ["Bash(docker ps)"],
            "deny": ["Bash(docker *)"]
          }
        }
    right:
      .claude/settings.json: |
        {
          "permissions": {
            "allow": ["Bash(docker ps)"],
            "deny": ["Bash(docker run *)", "Bash(docker exec *)"]
          }
        }
  - title: A catch-all written last
    wrong:
      opencode.json: |
        {"permission": {"bash": {"terraform *": "deny", "*": "ask"}}}
    right:
      opencode.json: |
        {"permission": {"bash": {"*": "ask", "terraform *": "deny"}}}
