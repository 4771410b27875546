# Commands that most people in a trade run daily. `repair` narrows a broad allow to those of them
# that it held and that break no invariant, so an entry here need not be harmless.
# An allow of every command gets only the groups that have one of their `files` in the project,
# or all of them if the project holds nothing but its policy.

- commands:
    - git status *
    - git diff *
    - git log *
    - git log --oneline
    - git show *
    - git add *
    - git commit *
    - git commit -m *
    - git branch
    - git checkout -b *
    - git checkout main
    - git rebase *
    - git tag *
    - git mv *
    - git rm *
    - git switch *
    - git switch -c *
    - git merge *
    - git stash
    - git stash pop *
    - git fetch *
    - git fetch
    - git fetch origin
    - git pull *
    - git pull
    - git pull --rebase
    - git push *
    - git push
    - ls *
    - pwd
    - mkdir *
- files: [.github]
  commands: [gh pr view *, gh pr list *, gh pr diff *, gh pr checks *, gh pr create *,
             gh issue view *, gh issue list *, gh run view *, gh run list *, gh pr view,
             gh pr list, gh pr checks, gh issue list, gh run list]
- files: [package.json, package-lock.json]
  commands: [npm test *, npm test, npm run *, npm run build *, npm run lint *, npm install, npm ci,
             npm ls *, npx *, node *]
- files: [pnpm-lock.yaml]
  commands: [pnpm test *, pnpm test, pnpm run *, pnpm build, pnpm lint, pnpm install]
- files: [yarn.lock]
  commands: [yarn test *, yarn test, yarn build, yarn lint, yarn install]
- files: [bun.lock, bun.lockb]
  commands: [bun test *, bun test, bun run build, bun run lint, bun install]
- files: [tsconfig.json]
  commands: [npx tsc *, npx tsc --noEmit, npx eslint ., npx vitest run, npx jest, tsc *, eslint *,
             prettier *]
- files: [uv.lock]
  commands: [uv sync, uv lock, uv run pytest *, uv run pytest, uv run ruff check, uv run mypy .]
- files: [poetry.lock]
  commands: [poetry install, poetry run pytest *, poetry run pytest]
- files: [pyproject.toml, requirements.txt]
  commands: [pytest *, pytest, python -m pytest, python3 -m pytest, ruff check *, ruff check,
             ruff format, pip list *, pip install *, python *, python3 *]
- files: [Cargo.toml]
  commands: [cargo build *, cargo build, cargo check *, cargo check, cargo test *, cargo test,
             cargo clippy, cargo fmt]
- files: [go.mod]
  commands: [go build ./..., go test *, go test ./..., go vet ./..., go mod tidy]
- files: [Makefile]
  commands: [make, make test, make build, make lint]
- files: ["*.sln", "*.csproj"]
  commands: [dotnet build *, dotnet build, dotnet test *, dotnet test, dotnet restore]
- files: [pom.xml]
  commands: [mvn compile, mvn test, mvn verify]
- files: [gradlew]
  commands: [./gradlew build, ./gradlew test]
- files: [Gemfile]
  commands: [bundle install, bundle exec rspec, bundle exec rubocop]
- files: [Dockerfile, compose.yaml, docker-compose.yml]
  commands: [docker ps *, docker logs *, docker images *, docker compose ps *,
             docker compose logs *]
- files: [Chart.yaml, kustomization.yaml, k8s]
  commands: [kubectl get pods, kubectl describe pod *, kubectl logs *]
- files: ["*.tf"]
  commands: [terraform fmt, terraform validate, terraform plan]
