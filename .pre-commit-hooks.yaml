- id: policylint
  name: policylint
  description: Finds mistakes in the permission policies of AI coding agents.
  entry: policylint check --allow-empty --pre-commit
  language: python
  # pre-commit names no deleted file, so the hooks always start, and ask git for those.
  always_run: true
  types: []  # links too
  require_serial: true
  files: &policies |
    (?x)(^|/)(
      policylint\.yaml
      | \.claude/(settings\.jsonc? | (settings\.local|config|permissions|hooks)\.json)
      | \.claude/(skills/[^/]+/SKILL\.md | (agents|commands)/.+\.md)
      | \.claude-plugin/[^/]+\.json
      | \.mcp\.json
      | \.claudeignore
      | \.codex/((config|requirements)\.toml | hooks\.json)
      | \.codex/([^/]+ | policy/[^/]+ | rules/.+)\.rules
      | \.codex/(rules|policy)/[^/]+\.codexpolicy
      | \.codex/rules/[^/]+\.(rule|star|starlark|bzl)
      | \.gemini/(settings\.json | (policies/([^/]+/)?)?[^/]+\.toml)
      | \.geminiignore
      | (\.opencode/)?opencode\.jsonc?
      | \.opencode(\.json | /(config|settings)\.json | /(agents?/.+ | modes?/[^/]+)\.md)
      | \.vscode/(settings|mcp)\.json
      | [^/]+\.code-workspace
      | \.cursor/(cli|permissions|cli-config|hooks|mcp)\.json
      | \.github/(hooks/[^/]+\.json | (workflows/[^/]+ | actions/.+/action)\.ya?ml)
      | \.gitlab(-ci | /.+)\.yml
      | \.(claude|codex|cursor|gemini|github)/hooks/.+
    )$
- id: policylint-prove
  name: policylint prove
  description: Proves the invariants in policylint.yaml.
  entry: policylint prove --pre-commit
  language: python
  always_run: true
  types: []
  require_serial: true
  files: *policies
