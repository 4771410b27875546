# Package managers of other languages, and of the system.

cargo:
  syntax: plus-options
  options: -C= -Z= --config= --color= -q|--quiet -v|--verbose --locked --offline --frozen -V|--version
  otherwise: harmless
  forms:
    - effect: run-code
      when: --config~.*(runner|wrapper|rustc|linker|alias|provider).*
      evident: true
      reason: --config names a runner or wrapper for cargo to run
      examples: [cargo --config 'build.rustc-wrapper="./other.sh"' check]
      not: [cargo --config net.offline=true check]
  commands:
    version, search, locate-project, pkgid: harmless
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
    publish, yank:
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
  otherwise: harmless
  commands:
    version, help, doc: harmless
    env:
      options: -w -u -json
      otherwise: harmless
      forms:
        - effect: run-code
          when: -w $*=GOFLAGS=*|CC=*|CXX=*|GOPROXY=*|GOAUTH=*|GOCACHEPROG=*
          minor: true
          reason: -w stores a tool that later builds run
          examples: [go env -w GOFLAGS=-toolexec=./other.sh]
          not: [go env GOPATH]
    build, test, run, vet, generate, install, tool, list:
      options: -exec= -toolexec= -vettool= -ldflags= -o= -tags= -run= -coverprofile=
      forms:
        - effect: run-project-code
          reason: it compiles the project, and may run it
          examples: [go build ./...]
          not: [go version]
        - effect: run-code
          when: [-toolexec, -exec, -vettool, -ldflags=*-extld*]
          reason: -toolexec and -exec name a command that go runs
          examples: [go build -toolexec 'COMMAND' ./...]
          not: [go build -tags exec ./...]
        - effect: install-package
          when: $1=*@*
          reason: it fetches and builds any module
          examples: [go install example.com/tool@latest]
          not: [go install ./...]
        - {writes: [-o, -coverprofile], minor: true, examples: [go build -o FILE]}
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

gem:
  options: -v|--version
  otherwise: harmless
  commands:
    list, info, which, contents: harmless
    install|i, exec:
      forms:
        - effect: install-package
          when: $1
          reason: it installs any gem, and builds its extensions
          examples: [gem install rake]
          not: [gem list]
    push, yank:
      forms:
        - effect: publish-package
          when: $1
          reason: it changes what the registry serves under the gem's name
          examples: [gem push app-1.0.gem]
          not: [gem build app.gemspec]

bundle|bundler:
  options: -v|--version
  commands:
    exec|e:
      syntax: options-first
      forms:
        - {wraps: $1, evident: true, examples: [bundle exec COMMAND], safer: [bundle exec rspec *]}
    install, update, check, list, outdated, lock:
      forms:
        - effect: run-project-code
          reason: the Gemfile is Ruby code
          examples: [bundle install]
          not: [bundle --version]
    add:
      forms:
        - effect: install-package
          when: $1
          reason: it installs any gem
          examples: [bundle add rake]
          not: [bundle install]

composer:
  options: -d|--working-dir= -n|--no-interaction -q|--quiet -V|--version
  commands:
    install|i, update|u, run|run-script, test, dump-autoload:
      forms:
        - effect: run-project-code
          reason: it runs the project's scripts and plugins
          examples: [composer install]
          not: [composer --version]
    require, create-project:
      forms:
        - effect: install-package
          when: $1
          reason: it installs any package
          examples: [composer require monolog/monolog]
          not: [composer install]
    exec:
      forms:
        - effect: run-code
          when: $1
          reason: exec runs any command line
          examples: [composer exec 'COMMAND']
          not: [composer exec --list]
          safer: [composer install, composer test]

dotnet:
  options: --version --info --list-sdks --list-runtimes
  otherwise: harmless
  commands:
    build, test, run, restore, clean, pack, publish, msbuild, format, watch:
      forms:
        - effect: run-project-code
          reason: it runs the project's build targets
          examples: [dotnet build]
          not: [dotnet --info]
        - effect: run-code
          when: $*~(?i).*(pre|post)buildevent=.*
          minor: true
          reason: a build event given as a property is a command
          examples: ["dotnet build /p:PreBuildEvent='COMMAND'"]
          not: [dotnet build -c Release]
    add, tool:
      forms:
        - effect: install-package
          when: $*=package|install|exec
          reason: it installs any package
          examples: [dotnet add package Serilog]
          not: [dotnet add --help]
    nuget:
      forms:
        - effect: publish-package
          when: $1=push|delete
          reason: it changes what the feed serves under the package's name
          examples: [dotnet nuget push App.1.0.0.nupkg]
          not: [dotnet nuget list source]
          safer: [dotnet build *, dotnet test *, dotnet restore]
    ef:
      forms:
        - effect: destroy-data
          when: $1=database $2=drop
          reason: it drops the database
          examples: [dotnet ef database drop --force]
          not: [dotnet ef migrations list]
          safer: [dotnet ef migrations *]

brew:
  options: -v|--version --prefix --cellar --repository
  otherwise: harmless
  commands:
    list|ls, search, outdated, leaves, config, doctor: harmless
    install, reinstall, tap, upgrade:
      forms:
        - effect: install-package
          when: $1
          reason: it installs any formula, which is Ruby code
          examples: [brew install jq]
          not: [brew list]
    ruby:
      options: -e=
      forms:
        - effect: run-code
          when: -e
          reason: brew ruby runs any Ruby code
          examples: [brew ruby -e 'system("COMMAND")']
          not: [brew list]
          safer: [brew list *, brew info *, brew search *]
    services:
      forms:
        - effect: change-system
          when: $1=start|stop|restart|run|kill
          evident: true
          reason: it starts and stops background services
          examples: [brew services stop postgresql]
          not: [brew services list]

apt, apt-get:
  options: -o|--option= -c|--config-file= -t|--target-release= -y|--yes -q|--quiet -s|--simulate
  forms:
    - effect: run-code
      when: ["-o~(?i).*(invoke|pkgs|::bin|proxy-auto).*", -c]
      minor: true
      reason: -o sets a hook that apt runs
      examples: ["apt update -o APT::Update::Pre-Invoke::='COMMAND'"]
      not: [apt update]
    - effect: install-package
      when: $1=install|reinstall $2
      unless: -s
      reason: it installs any package, whose scripts run as root
      examples: [apt install -y jq]
      not: [apt install -s jq]
    - effect: change-system
      when: $1=remove|purge|autoremove|upgrade|dist-upgrade|full-upgrade
      unless: -s
      evident: true
      reason: it removes or upgrades system packages
      examples: [apt remove -y jq]
      not: [apt update]

dnf, yum, zypper, snap, choco, winget, scoop, port, flatpak:
  forms:
    - effect: install-package
      when: $1=install $2
      reason: it installs any package and runs its scripts
      examples: [dnf install jq]
      not: [dnf search jq]

apk:
  forms:
    - effect: install-package
      when: $1=add $2
      reason: it installs any package and runs its scripts
      examples: [apk add jq]
      not: [apk search jq]

pacman|yay|paru:
  options: -S|--sync -U|--upgrade -s|--search -i|--info
  forms:
    - effect: install-package
      when: [-S $1, -U $1]
      unless: [-s, -i]
      reason: it installs any package and runs its scripts
      examples: [pacman -S jq]
      not: [pacman -Ss jq]

dpkg, rpm:
  options: -i|--install -q|--query
  forms:
    - effect: install-package
      when: -i $1
      unless: -q
      reason: it installs any package file and runs its scripts
      examples: [dpkg -i package]
      not: [dpkg --version]

pod:
  forms:
    - effect: publish-package
      when: $1=trunk|repo $2=push|delete
      reason: it publishes the pod
      examples: [pod trunk push]
      not: [pod install]
    - effect: run-project-code
      when: $1=install|update
      reason: the Podfile is Ruby code
      examples: [pod install]
      not: [pod --version]
