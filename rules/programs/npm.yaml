npm|npm.cmd:
  syntax: inherited negated
  options: >-
    -g|--global -w|--workspace= --workspaces -C|--prefix= --registry= --userconfig= --loglevel=
    --script-shell= --git= --node-options= --dry-run --ignore-scripts -s|--silent -y|--yes --json
    -f|--force -D|--save-dev --if-present -v|--version -h|--help --verbose
  evidence: {read: npm 11.19.1 help}
  forms:
    - effect: run-code
      when: [--script-shell, --git, "--node-options~.*(-r|--require|--import|loader)[\\s=].*"]
      minor: true
      reason: --script-shell and --node-options choose the code that a script starts with
      examples: [npm test --script-shell=./other.sh]
      not: [npm test --silent]
  commands:
    ls|list|ll|la, outdated, explain|why, search, root, prefix, whoami, ping, query: {}
    view|info|show|v:
      forms:
        - effect: network-access
          when: ["$1=*://*", --registry]
          minor: true
          reason: a package or a registry may be any URL
          examples: [npm view URL, npm view react --registry URL]
          not: [npm view react]
    audit:
      forms:
        - effect: run-project-code
          when: $1=fix
          reason: fix installs packages, which run their scripts
          examples: [npm audit fix]
          not: [npm audit]
    run|run-script|rum|urn:
      forms:
        - effect: run-project-code
          reason: it runs scripts from package.json
          examples: [npm run]
          not: [npm ls]
        - effect: reveal-secrets
          when: $1=env
          minor: true
          reason: the built-in script env prints every variable
          examples: [npm run env]
          not: [npm run build]
    version:
      options: --no-commit-hooks
      forms:
        - effect: git-skip-hooks
          when: --no-commit-hooks
          minor: true
          reason: it commits the new version without the hooks
          examples: [npm version patch --no-commit-hooks]
          not: [npm version patch]
        - effect: run-project-code
          reason: it runs scripts from package.json
          examples: [npm version patch]
          not: [npm ls]
    test|t|tst, start, stop, restart, ci, update|up, rebuild, pack:
      forms:
        - effect: run-project-code
          reason: it runs scripts from package.json
          examples: [npm test]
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
        - effect: network-access
          when: --registry
          minor: true
          reason: --registry names any host
          examples: [npm install left-pad --registry URL]
          not: [npm install left-pad]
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
        - {wraps: --, at-times: true, examples: [npm explore react -- COMMAND]}
    publish|pub|publ|publi|publis, unpublish:
      forms:
        - effect: publish-package
          unless: --dry-run
          reason: it changes what the registry serves under the package's name
          examples: [npm publish]
          not: [npm publish --dry-run]
          safer: [npm run *, npm test *, npm ci]
    owner|author:
      forms:
        - effect: change-remote
          when: $1=add|rm
          reason: it changes who may publish the package
          examples: [npm owner add someone]
          not: [npm owner ls]
    dist-tag:
      forms:
        - effect: publish-package
          when: $1=add|rm
          minor: true
          reason: it changes which version users get
          examples: [npm dist-tag add app@1.0.0 latest]
          not: [npm dist-tag ls]
    pkg:
      forms:
        - {writes: ., when: $1=set|delete|fix, minor: true, examples: [npm pkg set name=app]}
    config|c:
      forms:
        - effect: run-code
          when: $1=set $2=script-shell*|node-options*|git|git=*
          minor: true
          reason: it stores the shell that later scripts run in
          examples: [npm config set script-shell ./other.sh]
          not: [npm config get registry]

npx|npx.cmd:
  syntax: options-first
  options: >-
    -c|--call= -p|--package= -w|--workspace= --registry= -y|--yes --no|--no-install -q|--quiet
    -v|--version
  evidence: {read: npm 11.19.1 help}
  forms:
    - effect: run-code
      when: -c
      evident: true
      reason: it runs any package or command
      examples: [npx -c 'COMMAND']
      not: [npx eslint -c eslint.config.js]
      safer: [npx tsc *, npx eslint *]
    - effect: run-code
      unless: [$1, -c, -v]
      minor: true
      reason: with no command it starts a shell
      examples: [npx]
      not: [npx --version]
    - effect: install-package
      when: [$1, -p]
      unless: --no
      evident: true
      reason: it downloads any package that the project lacks and runs it
      examples: [npx -y cowsay, npx cowsay]
      not: [npx --no-install eslint]
    - {wraps: $1, minor: true, examples: [npx COMMAND]}

corepack:
  syntax: options-first
  forms:
    - {wraps: $1, minor: true, examples: [corepack COMMAND]}

lerna, changeset, vsce, ovsx, jsr:
  evidence: {read: vsce 3.9.2 help, for: vsce}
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
