# Linters and formatters. They quote the files that they read, and rewrite them when asked to.

eslint|eslint@*, stylelint, oxlint, markdownlint|markdownlint-cli2, golangci-lint, swiftlint:
  options: --fix -o|--output-file= -c|--config= --version
  evidence: {read: eslint 10.17.0 help, for: eslint}
  forms:
    - effect: run-project-code
      unless: --version
      reason: it loads the project's configuration and plugins
      examples: [eslint .]
      not: [eslint --version]
    - {writes: [., $*], when: --fix, recursive: true, minor: true, examples: [eslint --fix FILE]}

prettier|prettier@*:
  options: -w|--write -c|--check -l|--list-different --parser= --plugin= --config= --version
  evidence: {read: prettier 3.10.3 help}
  forms:
    - effect: run-project-code
      unless: --version
      reason: it loads the project's configuration and plugins
      examples: [prettier --check .]
      not: [prettier --version]
    - {reads: $*, unless: [-w, -c, -l], minor: true, examples: [prettier --parser markdown FILE]}
    - {writes: $*, when: -w, recursive: true, minor: true, examples: [prettier --write FILE]}

tsc|tsgo:
  syntax: single-dash
  options: >-
    -noEmit -outFile= -outDir|-declarationDir= -p|-project= -generateTrace|-generateCpuProfile=
    -tsBuildInfoFile= -v|-version
  evidence: {read: tsc 7.1.2 help}
  forms:
    - {reads: [$*, $*=@FILE], minor: true, examples: [tsc @FILE]}
    - {writes: ., unless: [-noEmit, -v], recursive: true, minor: true, examples: [tsc]}
    - {writes: [-outFile, -outDir, -generateTrace, -tsBuildInfoFile], recursive: true, minor: true,
       examples: [tsc --outFile FILE]}

biome:
  options: --write|--fix|--apply --version
  forms:
    - {reads: $2+, minor: true, examples: [biome lint FILE]}
    - {writes: [., $2+], when: --write, recursive: true, minor: true, examples: [biome check --write FILE]}

ruff:
  options: --config= -q|--quiet -v|--verbose --isolated -V|--version
  evidence: {read: ruff 0.17.8 help}
  commands:
    version, rule, linter, config, clean: {}
    check:
      options: --fix|--fix-only|--add-noqa -o|--output-file= --config= --select= --ignore=
      forms:
        - {reads: $*, minor: true, examples: [ruff check FILE]}
        - {writes: [., $*], when: [--fix, --config=*fix*], recursive: true, minor: true,
           examples: [ruff check --fix FILE]}
        - {writes: -o, minor: true, examples: [ruff check -o FILE]}
    format:
      options: --check --diff --config=
      forms:
        - {reads: $*, when: --diff, minor: true, examples: [ruff format --diff FILE]}
        - {writes: [., $*], unless: [--check, --diff], recursive: true, minor: true,
           examples: [ruff format FILE]}

black, isort, rustfmt:
  options: --check|--check-only --diff --version
  otherwise: harmless
  forms:
    - {reads: $*, minor: true, examples: [black --check FILE]}
    - {writes: $*, unless: [--check, --diff], recursive: true, minor: true, examples: [black FILE]}

gofmt, goimports, gofumpt, shfmt:
  syntax: single-dash
  options: -w|-write -cpuprofile=
  otherwise: harmless
  forms:
    - {reads: $*, minor: true, examples: [gofmt FILE]}
    - {writes: $*, when: -w, recursive: true, minor: true, examples: [gofmt -w FILE]}
    - {writes: -cpuprofile, minor: true, examples: [gofmt -cpuprofile FILE]}

clang-format:
  syntax: single-dash
  options: -i -style=
  forms:
    - {reads: $*, minor: true, examples: [clang-format FILE]}
    - {writes: $*, when: -i, minor: true, examples: [clang-format -i FILE]}

swiftformat, ktlint, stylua, dprint, taplo:
  forms:
    - {writes: [., $*], recursive: true, minor: true, examples: [swiftformat FILE]}

mypy, pyright|basedpyright, ty, vue-tsc, flake8, rubocop, phpstan, clang-tidy, knip, sonar-scanner|sonar:
  syntax: options-first
  options: --version
  otherwise: harmless
  forms:
    - effect: run-project-code
      unless: --version
      reason: it loads the plugins or the interpreter that the project configures
      examples: [mypy]
      not: [mypy --version]

pylint:
  options: --init-hook= --load-plugins= --version
  forms:
    - effect: run-project-code
      unless: --version
      reason: it loads the project's plugins
      examples: [pylint src]
      not: [pylint --version]
    - effect: run-code
      when: --init-hook
      reason: --init-hook runs any Python code
      examples: [pylint --init-hook='import os; os.system("COMMAND")' src]
      not: [pylint src]

hadolint, vulture:
  forms:
    - {reads: $*, minor: true, examples: [hadolint FILE]}

shellcheck, yamllint:
  otherwise: harmless
  forms:
    - {reads: $*, minor: true, examples: [shellcheck FILE]}

actionlint:
  syntax: single-dash
  options: -shellcheck= -pyflakes=
  otherwise: harmless
  forms:
    - effect: run-code
      when: [-shellcheck=*, -pyflakes=*]
      minor: true
      reason: -shellcheck names a command that it runs
      examples: [actionlint -shellcheck ./other.sh]
      not: [actionlint -color]
    - {reads: $*, minor: true, examples: [actionlint FILE]}
