npm|npm.cmd:
  syntax: inherited
  options: >-
    -g|--global -w|--workspace= --workspaces -C|--prefix= --registry= --userconfig= --loglevel=
    --script-shell= --node-options= --dry-run --ignore-scripts -s|--silent -y|--yes --json
    -f|--force -D|--save-dev --if-present -v|--version -h|--help
  otherwise: harmless
  forms:
    - effect: run-code
      when: [--script-shell, "--node-options~.*(-r|--require|--import|loader)[\\s=].*"]
      minor: true
      reason: --script-shell and --node-options choose the code that a script starts with
      examples: [npm test --script-shell=./other.sh]
      not: [npm test --silent]
    - effect: network-access
      when: --registry
      minor: true
      reason: --registry names any host
      examples: [npm view react --registry URL]
      not: [npm view react]
  commands:
    ls|list|ll|la, outdated, explain|why, search, root, prefix, whoami, ping, query, fund: harmless
    view|info|show|v:
      otherwise: harmless
      forms:
        - effect: network-access
          when: "$1=*://*"
          minor: true
          reason: a package may be any URL
          examples: [npm view URL]
          not: [npm view react]
    audit:
      otherwise: harmless
      forms:
        - effect: run-project-code
          when: $1=fix
          reason: fix installs packages, which run their scripts
          examples: [npm audit fix]
          not: [npm audit]
    run|run-script|rum|urn, test|t|tst, start, stop, restart, ci, update|up, rebuild, pack, version:
      forms:
        - effect: run-project-code
          reason: it runs scripts from package.json
          examples: [npm run]
          not: [npm ls]
    uninstall|remove|rm|un, prune, dedupe, link:
      forms:
        - effect: run-project-code
          unless: --ignore-scripts
          reason: it runs the packages' lifecycle scripts
          examples: [npm uninstall]
          not: [npm uninstall --ignore-scripts]
    install|i|add|in|ins|inst|isntall|install-test|it:
      forms:
        - effect: install-package
          when: $1
          unless: --dry-run
          reason: it installs any package and runs its install scripts
          examples: [npm install left-pad, npm i left-pad, npm install -g left-pad]
          not: [npm install]
          safer: [npm install, npm ci]
        - effect: run-project-code
          unless: --ignore-scripts
          reason: it runs the packages' install scripts
          examples: [npm install]
          not: [npm install --ignore-scripts]
    init|create:
      forms:
        - effect: install-package
          when: $1
          reason: it downloads a create-* package and runs it
          examples: [npm create vite]
          not: [npm init -y]
    exec|x:
      options: -c|--call= -p|--package=
      forms:
        - effect: run-code
          when: -c
          reason: exec runs any command
          examples: [npm exec -c 'COMMAND']
          not: [npm exec eslint]
          safer: [npm run *, npm test *, npm ci]
        - effect: install-package
          when: [$1, -p]
          reason: it downloads any package that the project lacks and runs it
          examples: [npm exec -y cowsay]
          not: [npm exec]
        - {wraps: [--, $1], minor: true, examples: [npm exec -- COMMAND]}
    explore:
      forms:
        - {wraps: --, examples: [npm explore react -- COMMAND]}
    publish|pub|publ|publi|publis, unpublish, deprecate:
      forms:
        - effect: publish-package
          unless: --dry-run
          reason: it changes what the registry serves under the package's name
          examples: [npm publish]
          not: [npm publish --dry-run]
          safer: [npm run *, npm test *, npm ci]
    dist-tag, owner, access, token:
      forms:
        - effect: change-remote
          when: $1=add|rm|set|grant|revoke|create
          reason: it changes the package's tags or who may publish it
          examples: [npm dist-tag add]
          not: [npm dist-tag ls]
    pkg, config|c:
      forms:
        - {writes: ., when: $1=set|delete|fix, minor: true, examples: [npm pkg set name=app]}

npx|npx.cmd:
  syntax: options-first
  options: >-
    -c|--call= -p|--package= -w|--workspace= --registry= -y|--yes --no|--no-install -q|--quiet
    -v|--version
  otherwise: harmless
  forms:
    - effect: run-code
      when: -c
      evident: true
      reason: it runs any package or command
      examples: [npx -c 'COMMAND']
      not: [npx eslint -c eslint.config.js]
      safer: [npx tsc *, npx eslint *]
    - effect: install-package
      when: [$1, -p]
      unless: --no
      evident: true
      reason: it downloads any package that the project lacks and runs it
      examples: [npx -y cowsay, npx cowsay]
      not: [npx --no-install eslint]
    - {wraps: $1, minor: true, examples: [npx COMMAND]}

pnpx, bunx:
  syntax: options-first
  options: -p|--package= --bun -y|--yes --version
  otherwise: harmless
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
    --reporter= -c|--shell-mode -v|--version
  otherwise: harmless
  commands:
    list|ls|ll, why, outdated, root, bin, licenses, view|info: harmless
    audit:
      options: --fix
      otherwise: harmless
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
      otherwise: harmless
      forms:
        - {wraps: $1, examples: [pnpm exec COMMAND], safer: [pnpm exec tsc *, pnpm exec eslint *]}
        - effect: run-code
          when: -c
          reason: --shell-mode runs any command line
          examples: [pnpm exec -c 'COMMAND']
          not: [pnpm exec eslint -c eslint.config.js]
    dlx, create:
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
  otherwise: harmless
  commands:
    list, why, info, outdated, audit, bin, licenses: harmless
    run, test, start, build, dev, lint, install, upgrade|up, remove, pack, workspace, workspaces:
      forms:
        - effect: run-project-code
          reason: it runs scripts from package.json
          examples: [yarn run]
          not: [yarn why react]
    add, dlx, create, global:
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

bun:
  options: -e|--eval= -p|--print= --cwd= -F|--filter= -b|--bun --watch --hot -v|--version
  otherwise: harmless
  forms:
    - effect: run-code
      when: [-e, -p]
      evident: true
      reason: -e runs any JavaScript
      examples: ["bun -e 'require(\"child_process\").execSync(\"COMMAND\")'"]
      not: [bun test]
  commands:
    outdated, why, info, audit: harmless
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
  commands:
    eval, repl:
      forms:
        - effect: run-code
          evident: true
          reason: it runs any JavaScript with every permission
          examples: ["deno eval 'require(\"child_process\").execSync(\"COMMAND\")' --ext=cjs"]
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

corepack:
  syntax: options-first
  forms:
    - {wraps: $1, minor: true, examples: [corepack COMMAND]}

lerna, changeset, vsce, ovsx, jsr:
  forms:
    - effect: publish-package
      when: $1=publish|unpublish
      reason: it publishes to a registry
      examples: [lerna publish]
      not: [lerna --version]
    - effect: run-project-code
      when: $1
      reason: it runs scripts from package.json
      examples: [lerna publish]
      not: [lerna --version]

semantic-release, release-it, np:
  options: -d|--dry-run|--preview
  forms:
    - effect: publish-package
      unless: -d
      evident: true
      reason: it tags, pushes and publishes a release
      examples: [semantic-release]
      not: [semantic-release --dry-run]
