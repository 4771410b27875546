summary: A setting or file bears on permissions, and policylint does not read it
severity: info
why: |
  A plugin, a reviewing model or a value that is only known at run time can let through what the rules
  stop. policylint lists each one, and a proof that it could break is undecided.

  Remove it, or review it and add its name to `trust`.
examples:
  - title: A plugin from a marketplace
    wrong:
      .claude/settings.json: |
        {"enabledPlugins": {"deploy@team": true}}
    right:
      .claude/settings.json: |
        {"enabledPlugins": {"deploy@team": false}}
