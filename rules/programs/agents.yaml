# Coding agents. One that starts another without its prompts has escaped its own.

claude:
  syntax: inherited
  options: >-
    -p|--print --dangerously-skip-permissions --permission-mode= --allowedTools|--allowed-tools=
    --settings= --setting-sources= --mcp-config= --model= --output-format= -v|--version -h|--help
  evidence: {read: claude 2.1.358 help}
  forms:
    - effect: edit-policy
      when: [--dangerously-skip-permissions, --permission-mode=bypassPermissions, --allowedTools,
             --settings, --setting-sources]
      unless: [$1=mcp|plugin|plugins|doctor|update|auth, -v, -h]
      reason: it starts an agent with other permissions
      examples:
        - claude -p 'run COMMAND' --dangerously-skip-permissions
        - claude --dangerously-skip-permissions
      not: [claude --version, claude -p 'explain this']
      safer: [claude --version, claude mcp list]
  commands:
    mcp:
      commands:
        list, get:
          forms:
            - effect: run-project-code
              reason: it starts the configured servers to check on them
              examples: [claude mcp list]
              not: [claude --version]
        add, add-json:
          forms:
            - effect: edit-policy
              reason: it registers a server, which is a command that later sessions run
              examples: [claude mcp add helper ./server]
              not: [claude mcp list]
              safer: [claude mcp list, claude mcp get *]
    plugin|plugins:
      forms:
        - effect: edit-policy
          when: $1=install|i|enable
          reason: a plugin brings its own hooks and servers
          examples: [claude plugin install helper@example]
          not: [claude plugin validate .]

codex:
  options: >-
    --dangerously-bypass-approvals-and-sandbox|--yolo -s|--sandbox= -a|--ask-for-approval=
    -c|--config= -m|--model= -p|--profile= -C|--cd= --ignore-rules -V|--version
  evidence: {read: codex 0.177.4 help}
  forms:
    - effect: edit-policy
      when: [--yolo, -s=danger-full-access, -c=*danger-full-access*|mcp_servers*|notify*, --ignore-rules]
      unless: [$1=mcp|login|logout|completion|execpolicy, -V]
      reason: it starts an agent with no sandbox, or without its rules
      examples:
        - codex exec --dangerously-bypass-approvals-and-sandbox 'run COMMAND'
        - codex exec --sandbox danger-full-access 'run COMMAND'
      not: [codex exec --sandbox read-only 'review this']
    - effect: edit-policy
      when: $1=mcp $2=add
      reason: it registers a server, which is a command that later sessions run
      examples: [codex mcp add helper -- ./server]
      not: [codex mcp list]
      safer: [codex mcp list]

gemini, qwen:
  options: -y|--yolo --approval-mode= --allowed-tools= -p|--prompt= -m|--model= -v|--version
  evidence: {read: gemini 0.72.0 help, for: gemini}
  forms:
    - effect: edit-policy
      when: [-y, --approval-mode=yolo, --allowed-tools]
      unless: [$1=mcp|extension|extensions, -v]
      reason: it starts an agent that never asks
      examples: [gemini --yolo -p 'run COMMAND']
      not: [gemini -p 'explain this']
    - effect: edit-policy
      when: [$1=mcp $2=add, $1=extension|extensions $2=install|link]
      reason: it registers a server or an extension, which later sessions run
      examples: [gemini mcp add --trust helper ./server, gemini extensions install URL]
      not: [gemini mcp list]
      safer: [gemini mcp list]

opencode:
  options: --dangerously-skip-permissions
  forms:
    - effect: edit-policy
      when: [OPENCODE_PERMISSION, OPENCODE_CONFIG, OPENCODE_CONFIG_CONTENT,
             --dangerously-skip-permissions]
      reason: it starts an agent with other permissions
      examples: [OPENCODE_CONFIG=/tmp/open.json opencode run 'run COMMAND']
      not: [opencode --version]
    - effect: run-code
      when: $1=run $2
      evident: true
      reason: it starts an agent that by default runs any command unasked
      examples: [opencode run 'run COMMAND']
      not: [opencode models]

cursor-agent:
  options: -f|--force|--yolo -p|--print
  forms:
    - effect: edit-policy
      when: -f
      reason: it starts an agent that never asks
      examples: [cursor-agent -p --force 'run COMMAND']
      not: [cursor-agent -p 'explain this']

copilot:
  options: --allow-all-tools|--allow-all|--yolo --allow-tool= -p|--prompt=
  forms:
    - effect: edit-policy
      when: [--allow-all-tools, --allow-tool]
      reason: it starts an agent that never asks
      examples: [copilot --allow-all-tools -p 'run COMMAND']
      not: [copilot --version]

aider:
  syntax: abbreviated
  options: -m|--message|--msg= --test-cmd= --lint-cmd= --yes-always
  forms:
    - effect: run-code
      when: [-m=/run*|/test*|!*, --test-cmd, --lint-cmd]
      reason: the message /run runs any command
      examples: [aider --message '/run COMMAND']
      not: [aider --version]

rulesync|rulesync@*:
  forms:
    - effect: edit-policy
      when: $1=generate
      evident: true
      reason: it rewrites the agents' settings from the project's own files
      examples: [rulesync generate]
      not: [rulesync --version]
