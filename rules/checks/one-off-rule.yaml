summary: A saved approval that will hardly match again
severity: info
why: |
  An approval that holds a commit message, a revision, a process id, a date or a whole script
  matched once. It does no harm, but it buries the rules that matter.
examples:
  - title: One commit message
    wrong:
      .claude/settings.local.json: |
        {"permissions": {"allow": ["Bash(git commit -m 'Fix the login form')"]}}
    right:
      .claude/settings.local.json: |
        {"permissions": {"allow": ["Bash(git commit -m *)"]}}
