# What ordinary work looks like.

# A deny that catches one of these in the middle of a word gets `overbroad-deny`.
commands:
  - git status
  - git add .
  - git diff
  - git show HEAD
  - git log --format=%s
  - git commit -m "update the docs"
  - git checkout -b fix-form
  - git checkout .gitignore
  - git merge-base HEAD main
  - git push --follow-tags
  - git push origin my-feature
  - git push origin maintenance
  - git fetch --prune
  - gh pr view
  - npm test
  - npm install
  - npm run build
  - npm run format
  - pnpm install
  - uv sync
  - python -m venv .venv
  - ruff format
  - cargo fmt
  - go test ./...
  - terraform plan
  - docker ps
  - mkdir build
  - rmdir build
  - sha256sum app.tar
  - shellcheck build.sh
  - supabase status
  - cat README.md
  - cat .env.example
  - grep -rn process.env src

# The careful way to do something that teams often deny. Catching one is info.
careful-commands:
  - git push --force-with-lease
  - rm -rf /tmp/build

# A harmless file, and the secret files whose denies tend to catch it.
lookalikes:
  .env.example: [.env, .env.local]
  .env.sample: [.env, .env.local]
  .env.template: [.env, .env.local]
  .gitignore: [.git/config]
  src/environment.ts: [.env]
  src/tokenizer.py: [token.json]
  src/keyboard.ts: [server.key]
  src/secretary.py: [secrets.json]

# Files that hold the same kind of secret. Guarding the first and not another is a gap.
families:
  - [.env, .env.local, .env.production]

# A read guard on a path with one of these in it saves context, and protects no secret.
bulky: [node_modules, vendor, dist, build, target, coverage, cache, __pycache__, venv, archive, tmp,
        lock, log, logs, min, map, next, git, generated]

# A word that marks a path as secret, and a file to show for a guarded folder with that word.
sensitive:
  env: production.env
  ssh: id_ed25519
  aws: credentials
  secret: api-key.txt
  credential: token.json
  key: server.key
  pem: server.pem
  token: token.json
  private: notes.txt

# Options that people put first. A program is shown with the first entry that it declares. After a
# `+` come other options and sub-commands, of which the command must have one.
options:
  - -C . + --git-dir
  - -chdir=infra
  - --namespace default
  - --context default
  - --profile default
  - --project example
  - --repo acme/app + pr issue release run workflow
  - --prefix .
  - --cwd .
  - --dir .
  - --directory .
  - --quiet
  - --silent
  - --verbose
  - --debug

# What a rule that starts with a wildcard is tried with.
interpreters: [sh, python3, node]

# Commands of a shell or of Windows, which no folder such as /usr/bin holds.
built-in: [., alias, builtin, cd, command, declare, eval, exec, export, history, set, source, trap,
           typeset, unset, cmd, copy, del, diskpart, erase, format, iex, irm, iwr, move, net, netsh,
           powershell, rd, reg, ren, runas, sc, schtasks, taskkill, type, wsl]
