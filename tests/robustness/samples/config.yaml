version: 1
extends: [git-history]
invariants:
  - name: the café is closed
    assert: never write "café menu/**" except write "**/*.md"
    routes: direct
  - name: no deploys
    assert: block shell "deploy *" or (mcp "mail/*" and mcp "*/send")
    agents: [claude, codex]
trust: ["npm run test*"]
exclude: [vendor]
ignore:
  - {check: redundant-rule, rule: "Bash(git status -s)", reason: kept for clarity}
programs:
  deploy:
    options: -e|--environment= --run=
    otherwise: harmless
    forms:
      - effect: run-code
        when: [--run, "-e~prod.*"]
        reason: it runs the given command
        examples: ["deploy --run 'COMMAND'"]
