summary: Other rules, alone or together, always decide first, and differently
severity: warning; error where a guard loses to an allow; info where a more personal file overrides it, or the agent overrules a saved approval
why: |
  A shadowed rule never takes effect, so the policy does not do what it appears to do. Most come
  from carrying one agent's precedence to another: an allow is no exception to a deny in Claude
  Code or Codex, and in OpenCode a catch-all written last beats everything above it.

  The finding names a minimal set of rules that hide it, and an action that shows it. Where
  the same rules hide more than two others, one finding points at the rest. An exception to a
  catch-all in the same file is never removed by a fix: it is moved, if the agent lets it win.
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
