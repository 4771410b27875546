# Build tools. What they run is the project's choice, but for the options listed.

make|gmake:
  syntax: abbreviated
  options: >-
    -E|--eval= -f|--file|--makefile= -C|--directory= -I|--include-dir= -j|--jobs=? -o= -W=
    -v|--version
  evidence: {read: make 4.3 help}
  forms:
    - effect: run-project-code
      unless: -v
      reason: it runs the Makefile's recipes
      examples: [make test, make]
      not: [make --version]
    - effect: run-code
      when: [-E, -f=-|/dev/*, "$*=SHELL=*|.SHELLFLAGS=*|*$(shell*|*${shell*"]
      reason: --eval and an assignment that calls shell run any command
      examples: [make --eval='x!=COMMAND', make test --eval='x!=COMMAND']
      not: [make test VERBOSE=1]
      safer: [make test, make build]

just:
  syntax: options-first
  options: -c|--command= -f|--justfile= -d|--working-directory= --shell= -l|--list --version
  forms:
    - effect: run-project-code
      unless: --version
      reason: it runs the justfile's recipes
      examples: [just test]
      not: [just --version]
    - effect: run-code
      when: [-c, --shell]
      reason: --command runs any command
      examples: [just --command COMMAND]
      not: [just test -c]
      safer: [just test, just build]

rake:
  options: -e|--execute= -p|--execute-print= -E|--execute-continue= -V|--version
  forms:
    - effect: run-project-code
      unless: -V
      reason: it runs the Rakefile's tasks
      examples: [rake test]
      not: [rake --version]
    - effect: run-code
      when: [-e, -p, -E]
      reason: -e runs any Ruby code
      examples: [rake -e 'system("COMMAND")']
      not: [rake test]
    - effect: destroy-data
      when: "$*=db:drop*|db:reset|db:purge*"
      minor: true
      reason: in a Rails project it drops the database
      examples: ["rake db:drop"]
      not: ["rake db:migrate"]

task|go-task, ninja, meson, scons, ant, sbt, lein, mage, invoke, turbo, nx, gulp, grunt, xcodebuild:
  syntax: options-first
  options: --version
  otherwise: harmless
  forms:
    - effect: run-project-code
      unless: --version
      reason: it runs the project's build steps
      examples: [task build]
      not: [task --version]

bazel|bazelisk:
  options: --run_under= --workspace_status_command= --version
  forms:
    - effect: run-project-code
      unless: --version
      reason: it runs the project's build steps
      examples: [bazel test //...]
      not: [bazel --version]
    - effect: run-code
      when: [--run_under, --workspace_status_command]
      reason: --workspace_status_command names any command
      examples: [bazel build //... --workspace_status_command='COMMAND']
      not: [bazel build //...]

cmake:
  options: -E= -P= -B= -S= -G= -D= --build= --install= --preset= --version
  forms:
    - effect: run-project-code
      unless: [--version, -E]
      reason: it runs the project's build scripts
      examples: [cmake -B build, cmake --build build]
      not: [cmake --version]
    - effect: run-code
      when: [-E=env|chdir|time, -P]
      unless: &other-mode [--build, --install, --preset, -B, -S, -G, --version]
      reason: -E env runs any command
      examples: [cmake -E env COMMAND]
      not: [cmake -B build]
      safer: [cmake --build *, cmake -B *]
    - effect: recursive-delete
      when: -E=rm|remove_directory
      unless: *other-mode
      minor: true
      reason: -E rm deletes any folder
      examples: [cmake -E rm -rf src]
      not: [cmake -E echo src]
    - {reads: $*, when: -E=cat|copy*, unless: *other-mode, minor: true, examples: [cmake -E cat FILE]}

mvn, mvnw:
  options: -D|--define= -P= -T= -f|--file= -s|--settings= -pl|--projects= -v|--version
  evidence: {read: mvn 3.8.7 help, for: mvn}
  forms:
    - effect: run-project-code
      unless: -v
      reason: it runs the project's plugins and tests
      examples: [mvn test]
      not: [mvn --version]
    - effect: run-code
      when: -D=exec.executable=*
      reason: the exec plugin runs any command
      examples: ["mvn exec:exec -Dexec.executable=env -Dexec.args='COMMAND'"]
      not: [mvn test -DskipITs]
    - effect: publish-package
      when: "$*=deploy|deploy:*|release:perform"
      minor: true
      reason: deploy uploads the artifacts to a repository
      examples: [mvn deploy]
      not: [mvn install]

gradle, gradlew|gradlew.bat:
  options: -I|--init-script= -p|--project-dir= -x|--exclude-task= -D= -P= --tests= -v|--version
  forms:
    - effect: run-project-code
      unless: -v
      reason: it runs the project's build scripts
      examples: [gradle test]
      not: [gradle --version]
    - effect: run-code
      when: -I
      reason: --init-script runs any script
      examples: [gradle --init-script /tmp/init.gradle]
      not: [gradle test]
    - effect: publish-package
      when: "$*~(.*:)?publish(Plugins|ToSonatype|.*Repository|.*Central)?"
      minor: true
      reason: publish uploads the artifacts to a repository
      examples: [gradle publish]
      not: [gradle publishToMavenLocal]

zig, cabal, stack, dune, goreleaser, hugo, jekyll, mkdocs, sphinx-build, protoc, buf:
  forms:
    - effect: run-project-code
      when: $1
      reason: it runs the project's build steps or plugins
      examples: [zig build]
      not: [zig --version]

vite, next, nuxt|nuxi, astro, ng, nest, webpack, rollup, esbuild, tsup, storybook|storybook@*, expo:
  syntax: options-first
  options: --version
  otherwise: harmless
  forms:
    - effect: run-project-code
      unless: --version
      reason: it runs the project's configuration and plugins
      examples: [vite build]
      not: [vite --version]

uvicorn, gunicorn, flask, fastapi, streamlit, celery, jupyter, electron:
  forms:
    - effect: run-project-code
      when: $1
      reason: it runs the application
      examples: [uvicorn app]
      not: [uvicorn --version]
