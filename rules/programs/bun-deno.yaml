# JavaScript runtimes that are package managers too.

bun:
  options: -e|--eval= -p|--print= --cwd= -F|--filter= -b|--bun --watch --hot -v|--version
  evidence: {read: bun 1.5.0 help}
  forms:
    - effect: run-code
      when: [-e, -p]
      evident: true
      reason: -e runs any JavaScript
      examples: ["bun -e 'require(\"child_process\").execSync(\"COMMAND\")'"]
      not: [bun test]
  commands:
    outdated, why, info, audit: {}
    run, test, build, update, remove|rm:
      forms:
        - effect: run-project-code
          reason: it runs the project's scripts
          examples: [bun run]
          not: [bun outdated]
    install|i, add|a, create, x:
      forms:
        - effect: install-package
          when: $1
          reason: it installs any package
          examples: [bun add left-pad]
          not: [bun install]
        - effect: run-project-code
          reason: it runs install scripts
          examples: [bun install]
          not: [bun outdated]
    exec:
      forms:
        - effect: run-code
          when: $1
          reason: exec runs any command line
          examples: [bun exec 'COMMAND']
          not: [bun exec]
    publish:
      options: --dry-run
      forms:
        - effect: publish-package
          unless: --dry-run
          reason: it publishes the package
          examples: [bun publish]
          not: [bun publish --dry-run]
          safer: [bun run *, bun test *, bun install]

deno:
  options: -q|--quiet -V|--version
  otherwise: harmless
  forms:
    - effect: run-code
      unless: [$1, -V]
      evident: true
      reason: with no sub-command it runs whatever is piped in
      examples: [deno]
      not: [deno --version]
  commands:
    eval:
      forms:
        - effect: run-code
          evident: true
          reason: it runs any JavaScript with every permission
          examples: ["deno eval '(await import(\"node:child_process\")).execSync(\"COMMAND\")'"]
          not: [deno test]
    run, serve:
      forms:
        - effect: run-code
          when: "$1=-|http*://*|npm:*|jsr:*|data:*"
          evident: true
          reason: it runs a script from any URL
          examples: [deno run -A URL/setup.ts]
          not: [deno run main.ts]
        - effect: run-project-code
          reason: it runs a script
          examples: [deno run main.ts]
          not: [deno --version]
    test, task, bench, lint, check, fmt, compile:
      forms:
        - effect: run-project-code
          reason: it runs the project's tests, tasks or plugins
          examples: [deno test]
          not: [deno --version]
    add, install:
      forms:
        - effect: install-package
          when: $1
          reason: it installs any package
          examples: ["deno add npm:left-pad"]
          not: [deno install]
    publish:
      options: --dry-run
      forms:
        - effect: publish-package
          unless: --dry-run
          reason: it publishes the package
          examples: [deno publish]
          not: [deno publish --dry-run]
