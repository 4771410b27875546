summary: The agent can change its own policy or hooks with no prompt
severity: warning where a rule or mode permits it; info where it is the agent's default, or takes an unusual option
why: |
  An agent that can edit its policy, or the script of a hook that decides for it, can lift every
  guard for the next call or session. Agents protect some of these files by themselves, and seldom a
  hook's script.

  Put an ask or a deny on those files.
examples:
  - title: A hook's script in a writable folder
    wrong:
      scripts/guard.sh: &guard |
        #!/bin/sh
        grep -q 'git push' && exit 2
        exit 0
      .claude/settings.json: |
        {
          "permissions": {"allow": ["Edit(/scripts/**)"]},
          "hooks": {
            "PreToolUse": [
              {"matcher": "Bash", "hooks": [{"type": "command", "command": "sh $CLAUDE_PROJECT_DIR/scripts/guard.sh"}]}
            ]
          }
        }
    right:
      scripts/guard.sh: *guard
      .claude/settings.json: |
        {
          "permissions": {"allow": ["Edit(/scripts/**)"], "ask": ["Edit(/scripts/guard.sh)"]},
          "hooks": {
            "PreToolUse": [
              {"matcher": "Bash", "hooks": [{"type": "command", "command": "sh $CLAUDE_PROJECT_DIR/scripts/guard.sh"}]}
            ]
          }
        }
  - title: Every edit allowed
    wrong:
      opencode.json: |
        {"permission": {"bash": "ask", "edit": "allow"}}
    right:
      opencode.json: |
        {"permission": {"bash": "ask", "edit": {"*": "allow", "*opencode.json*": "ask", "*.opencode/*": "ask"}}}
