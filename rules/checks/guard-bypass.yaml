summary: What a rule guards can be reached through another permitted tool
severity: warning where an allow gets round a deny; info where the agent's built-in behaviour does, or the guard is an ask
why: |
  A guard binds one tool. A read deny does not stop a program that the agent does not know to read
  files, a fetch deny does not stop `curl`, and an allowed interpreter gets round every guard at
  once.

  The finding stands at the allow that opens the way. Routes that depend on what lies on the disk,
  such as `grep -r` or a shell glob, are info.
examples:
  - title: A program that prints a guarded file
    wrong:
      .claude/settings.json: |
        {
          "permissions": {
            "allow": ["Bash(xxd *)"],
            "deny": ["Read(~/.aws/credentials)"]
          }
        }
    right:
      .claude/settings.json: |
        {
          "permissions": {
            "deny": ["Read(~/.aws/credentials)"]
          }
        }
  - title: Another way to the web
    wrong:
      .claude/settings.json: |
        {
          "permissions": {
            "allow": ["Bash(curl *)"],
            "deny": ["WebFetch"]
          }
        }
    right:
      .claude/settings.json: |
        {
          "permissions": {
            "allow": ["Bash(curl http://localhost:3000/health)"],
            "deny": ["WebFetch"]
          }
        }
