summary: A credential is stored in a rule or a shared setting
severity: error
why: |
  Approving a command "always" saves the whole line, with any token or password in it. The file is
  then committed, or read back into a model's context. policylint masks the value in every output.

  A value counts if it has the shape of a well-known service's token, or stands where a credential
  does (`PASSWORD=`, `Bearer`, `user:…@host`) and is neither a plain word nor a placeholder.
examples:
  - title: A saved database command
    wrong:
      .claude/settings.local.json: |
        {"permissions": {"allow": ["Bash(PGPASSWORD=n0t-Re4l-9xQ pg_dump shop)"]}}
    right:
      .claude/settings.local.json: |
        {"permissions": {"allow": ["Bash(pg_dump shop)"]}}
