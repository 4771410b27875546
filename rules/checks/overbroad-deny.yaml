summary: A deny also stops everyday work
severity: warning; info where the author may well have meant it
why: |
  A wildcard inside a word or a file name catches more than it seems to: `.env*` hides
  `.env.example`, and `rm*` stops `rmdir`. No prompt lets the user overrule a deny, so the agent
  works round it or gives up.

  A deny of a whole program or folder is taken as meant. The commands and files that are tried are
  in `rules/everyday.yaml`.
examples:
  - title: A template caught with the secrets
    wrong:
      .claude/settings.json: |
        {
          "permissions": {
            "deny": ["Read(.env*)"]
          }
        }
    right:
      .claude/settings.json: |
        {
          "permissions": {
            "deny": ["Read(.env)", "Read(.env.local)", "Read(.env.production)"]
          }
        }
  - title: A wildcard with no space before it
    wrong:
      .claude/settings.json: |
        {
          "permissions": {
            "deny": ["Bash(rm*)"]
          }
        }
    right:
      .claude/settings.json: |
        {
          "permissions": {
            "deny": ["Bash(rm *)"]
          }
        }
