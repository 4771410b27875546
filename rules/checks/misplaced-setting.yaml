summary: A key or file that the agent does not read there
severity: error where a guard is lost; otherwise warning
why: |
  Agents pass over keys and files that they do not know. A list at the wrong level, or an ignore
  file that only another tool reads, looks like protection and gives none.
examples:
  - title: A deny list outside `permissions`
    wrong:
      .claude/settings.json: |
        {"deny": ["Bash(ssh *)"]}
    right:
      .claude/settings.json: |
        {"permissions": {"deny": ["Bash(ssh *)"]}}
