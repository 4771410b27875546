# The tool chains of Rust and Go.

cargo:
  syntax: plus-options
  options: -C= -Z= --config= --color= -q|--quiet -v|--verbose --locked --offline --frozen -V|--version
  evidence: {read: cargo 1.95.0 help}
  forms:
    - effect: run-code
      when: --config~.*(runner|wrapper|rustc|linker|alias|provider).*
      evident: true
      reason: --config names a runner or wrapper for cargo to run
      examples: [cargo --config 'build.rustc-wrapper="./other.sh"' check]
      not: [cargo --config net.offline=true check]
  commands:
    version, locate-project, pkgid: {}
    build|b, check|c, test|t, run|r, bench, clippy, doc|d, fix, nextest, make, package, tree, metadata:
      options: --config=
      forms:
        - effect: run-project-code
          reason: it runs build scripts, macros and the tools that the project configures
          examples: [cargo build]
          not: [cargo version]
        - effect: run-code
          when: --config~.*(runner|wrapper|rustc|linker).*
          minor: true
          reason: --config names a runner or wrapper for cargo to run
          examples: [cargo build --config 'build.rustc-wrapper="./other.sh"']
          not: [cargo build --release]
    fmt, update, remove|rm, clean:
      forms:
        - {writes: ., recursive: true, minor: true, examples: [cargo fmt]}
    add, install, binstall:
      options: --path= --git= --version= -F|--features=
      forms:
        - effect: install-package
          when: [$1, --git]
          reason: it fetches any crate, whose build script then runs
          examples: [cargo add ripgrep]
          not: [cargo add --path .]
    yank:
      forms:
        - effect: publish-package
          reason: it withdraws a version of the crate
          examples: [cargo yank --version 1.0.0]
          not: [cargo package]
          safer: [cargo build *, cargo test *, cargo check *, cargo clippy *]
    publish:
      options: -n|--dry-run
      forms:
        - effect: publish-package
          unless: -n
          reason: it changes what the registry serves under the crate's name
          examples: [cargo publish]
          not: [cargo publish --dry-run]
          safer: [cargo build *, cargo test *, cargo check *, cargo clippy *]

rustup:
  syntax: plus-options
  options: -q|--quiet -v|--verbose -V|--version
  otherwise: harmless
  commands:
    show, which, check: harmless
    run:
      syntax: options-first
      options: --install
      otherwise: harmless
      forms:
        - {wraps: $2, examples: [rustup run stable COMMAND], safer: [rustup show, rustup component *]}

go:
  syntax: single-dash
  options: -C=
  evidence: {read: go 1.26.3 help}
  commands:
    version, help: {}
    env:
      options: -w -u -json
      forms:
        - effect: run-code
          when: -w
          minor: true
          reason: -w can store a tool that later builds run
          examples: [go env -w GOFLAGS=-toolexec=./other.sh]
          not: [go env GOPATH]
    build, test:
      options: -exec= -toolexec= -ldflags= -o= -tags= -run= -coverprofile=
      forms:
        - effect: run-project-code
          reason: it compiles the project, and may run it
          examples: [go build ./...]
          not: [go version]
        - effect: run-code
          when: [-toolexec, -exec, -ldflags=*-extld*]
          reason: -toolexec and -exec name a command that go runs
          examples: [go build -toolexec 'sh -c "COMMAND"' ./...]
          not: [go build -tags exec ./...]
        - {writes: [-o, -coverprofile], minor: true, examples: [go build -o FILE]}
    vet:
      options: -toolexec= -vettool= -tags=
      forms:
        - effect: run-project-code
          reason: it compiles the project
          examples: [go vet ./...]
          not: [go version]
        - effect: run-code
          when: [-toolexec, -vettool]
          reason: -toolexec and -vettool name a command that go runs
          examples: [go vet -toolexec 'sh -c "COMMAND"' ./...]
          not: [go vet ./...]
    run, install:
      options: -exec= -toolexec= -ldflags= -tags=
      forms:
        - effect: run-project-code
          reason: it compiles the project, and may run it
          examples: [go run .]
          not: [go version]
        - effect: run-code
          when: [-toolexec, -exec, -ldflags=*-extld*]
          reason: -toolexec and -exec name a command that go runs
          examples: [go run -toolexec 'sh -c "COMMAND"' .]
          not: [go run -tags exec .]
        - effect: install-package
          when: $1=*@*
          reason: it fetches and builds any module
          examples: [go run example.com/tool@latest]
          not: [go run .]
    generate, tool, list:
      forms:
        - effect: run-project-code
          reason: it runs the tools that the project names
          examples: [go generate]
          not: [go version]
    get:
      forms:
        - effect: install-package
          when: $1
          reason: it adds any module to the build
          examples: [go get example.com/lib]
          not: [go get]
    fmt, fix, mod, work:
      forms:
        - {writes: ., recursive: true, minor: true, examples: [go fmt]}
