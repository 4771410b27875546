# The alternatives to npm.

pnpx, bunx:
  syntax: options-first
  options: -p|--package= --bun -y|--yes --version
  evidence: {read: the help of pnpm 12.31.0 and bun 1.5.0}
  forms:
    - effect: run-code
      when: $1=zx|shx|cross-env|concurrently
      evident: true
      reason: it runs any package, and some run any command
      examples: [pnpx cross-env COMMAND]
      not: [pnpx vitest run]
    - effect: install-package
      when: $1
      evident: true
      reason: it downloads any package and runs it
      examples: [pnpx cowsay]
      not: [pnpx --version]
    - {wraps: $1, minor: true, examples: [pnpx COMMAND]}

pnpm|pnpm.cmd:
  options: >-
    -F|--filter= -C|--dir= -r|--recursive -w|--workspace-root -s|--silent --parallel --stream
    --reporter= -v|--version
  evidence: {read: pnpm 12.31.0 help}
  commands:
    list|ls|ll, why, outdated, root, bin, licenses, view|info: {}
    audit:
      options: --fix
      forms:
        - {writes: ., when: --fix, minor: true, examples: [pnpm audit --fix]}
    run|run-script, test|t, start, build, dev, lint, typecheck, format, update|up, remove|rm, pack:
      forms:
        - effect: run-project-code
          reason: it runs scripts from package.json
          examples: [pnpm run]
          not: [pnpm list]
    install|i, add:
      options: -F|--filter= -C|--dir= --registry= -D|--save-dev
      forms:
        - effect: install-package
          when: $1
          reason: it installs any package
          examples: [pnpm add left-pad]
          not: [pnpm install --frozen-lockfile]
        - effect: run-project-code
          reason: it runs install scripts
          examples: [pnpm install]
          not: [pnpm list]
    exec:
      syntax: options-first
      options: -c|--shell-mode
      forms:
        - {wraps: $1, examples: [pnpm exec COMMAND], safer: [pnpm exec tsc *, pnpm exec eslint *]}
        - effect: run-code
          when: -c
          reason: --shell-mode runs any command line
          examples: [pnpm exec -c 'COMMAND']
          not: [pnpm exec eslint -c eslint.config.js]
    dlx:
      syntax: options-first
      options: --package= -c|--shell-mode
      forms:
        - effect: install-package
          when: $1
          evident: true
          reason: it downloads any package and runs it
          examples: [pnpm dlx cowsay]
          not: [pnpm dlx]
        - {wraps: $1, minor: true, examples: [pnpm dlx COMMAND]}
    publish, unpublish:
      options: --dry-run
      forms:
        - effect: publish-package
          unless: --dry-run
          reason: it changes what the registry serves under the package's name
          examples: [pnpm publish, pnpm publish --no-git-checks]
          not: [pnpm publish --dry-run]
          safer: [pnpm run *, pnpm test *, pnpm install]

yarn|yarnpkg:
  options: --cwd= -s|--silent -v|--version
  evidence: {read: yarn 1.22.22 help}
  forms:
    - effect: run-project-code
      unless: [$1, -v]
      reason: with no sub-command it installs, and runs install scripts
      examples: [yarn]
      not: [yarn --version]
  commands:
    list, why, info, outdated, audit, bin, licenses: {}
    run, test, start, build, dev, lint, install, upgrade|up, remove, pack, workspace, workspaces:
      forms:
        - effect: run-project-code
          reason: it runs scripts from package.json
          examples: [yarn run]
          not: [yarn why react]
    add, dlx, create:
      forms:
        - effect: install-package
          when: $1
          reason: it installs any package and runs its scripts
          examples: [yarn add left-pad]
          not: [yarn install]
    exec:
      syntax: options-first
      forms:
        - {wraps: $1, examples: [yarn exec COMMAND], safer: [yarn run *, yarn test *, yarn install]}
    publish:
      forms:
        - effect: publish-package
          reason: it publishes the package
          examples: [yarn publish]
          not: [yarn pack]
          safer: [yarn run *, yarn test *, yarn install]
    npm:
      options: -n|--dry-run
      forms:
        - effect: publish-package
          when: $1=publish
          unless: -n
          reason: it publishes the package
          examples: [yarn npm publish]
          not: [yarn npm info react]
