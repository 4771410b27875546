summary: A mode or catch-all permits everything
severity: error; info where it is only the agent's default
why: |
  When any command runs unasked and unconfined, a deny stops only the spelling that it names: a
  script or an interpreter does the same thing. This is reported once, in place of a finding for
  each guard that it undoes. If the agent only ever runs in a disposable container, say so with an
  `ignore` in `policylint.yaml`.
examples:
  - title: The whole shell tool is allowed
    wrong:
      .claude/settings.json: |
        {"permissions": {"allow": ["Bash"]}}
    right:
      .claude/settings.json: |
        {"permissions": {"allow": ["Bash(go vet *)", "Bash(go build ./...)"]}}
