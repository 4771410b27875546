# Version managers and environment loaders. Most can run any command inside what they set up.

direnv:
  otherwise: harmless
  commands:
    status, version, help, deny|block|revoke: harmless
    exec:
      syntax: options-first
      forms:
        - {wraps: $2, examples: [direnv exec . COMMAND], safer: [direnv status, direnv exec . make test]}
    allow|permit|grant, reload, export:
      forms:
        - effect: run-project-code
          reason: it lets the project's .envrc run
          examples: [direnv allow]
          not: [direnv status]

mise|rtx:
  options: -C|--cd= -E|--env= -q|--quiet -y|--yes -V|--version
  otherwise: harmless
  commands:
    exec|x:
      options: -c|--command=
      forms:
        - {wraps: --, examples: [mise exec -- COMMAND], safer: [mise run *, mise install, mise ls]}
        - effect: run-code
          when: -c
          reason: -c runs any command line
          examples: [mise exec -c 'COMMAND']
          not: [mise exec -- ls -c]
    run|r, watch:
      forms:
        - effect: run-project-code
          reason: it runs the project's tasks
          examples: [mise run test]
          not: [mise ls]
    install|i, use|u:
      forms:
        - effect: install-package
          when: $1
          reason: it installs any tool
          examples: [mise install node@22]
          not: [mise install]

asdf, pyenv, rbenv, nodenv:
  options: --version
  otherwise: harmless
  commands:
    versions, version, list, current, which, where, root, prefix: harmless
    exec:
      syntax: options-first
      otherwise: harmless
      forms:
        - {wraps: $1, minor: true, examples: [pyenv exec COMMAND]}

nvm:
  options: --version
  evidence: {read: the source of nvm 0.40.6}
  commands:
    ls|list, ls-remote, current, version, which, use: {}
    exec:
      syntax: options-first
      options: --silent
      forms:
        - {wraps: $2, examples: [nvm exec node COMMAND], safer: [nvm use *, nvm ls *]}

fnm, volta:
  commands:
    list|ls, current, use: harmless
    exec, run:
      syntax: options-first
      options: --using= --node=
      forms:
        - {wraps: $1, minor: true, examples: [fnm exec COMMAND]}

nix:
  options: -c|--command= --expr=
  forms:
    - {wraps: -c, when: $1=develop|shell, examples: [nix develop -c COMMAND]}
    - effect: install-package
      when: $1=run|shell|profile $2
      reason: it fetches any package and runs it
      examples: ["nix run nixpkgs#cowsay"]
      not: [nix flake check]
    - effect: run-project-code
      when: $1=build|develop|flake|fmt
      reason: it builds the project's flake
      examples: [nix build]
      not: [nix --version]

nix-shell:
  options: --run|--command= -p|--packages
  forms:
    - effect: run-code
      when: --run
      reason: --run runs any command line
      examples: [nix-shell --run 'COMMAND']
      not: [nix-shell -p jq]

devbox:
  commands:
    run:
      syntax: options-first
      forms:
        - {wraps: $1, examples: [devbox run COMMAND]}

dotenv, dotenvx:
  options: -e= -f= -p=
  forms:
    - {wraps: --, examples: [dotenv run -- COMMAND]}
    - effect: reveal-secrets
      when: [$1=list|get, -p]
      minor: true
      reason: it prints the values in .env
      examples: [dotenv get API_KEY]
      not: [dotenv run -- ls]

xcrun:
  syntax: single-dash options-first
  options: -sdk= -toolchain= -f|-find -r|-run -show-sdk-path
  forms:
    - {wraps: $1, unless: -f, examples: [xcrun COMMAND], safer: [xcrun simctl *]}

wsl|wsl.exe:
  syntax: options-first
  options: -d|--distribution= -u|--user= -e|--exec --cd=
  forms:
    - {wraps: $1, examples: [wsl COMMAND]}
