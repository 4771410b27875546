# Package managers of Ruby, PHP, .NET and CocoaPods.

gem:
  options: -v|--version
  otherwise: harmless
  commands:
    which, contents: harmless
    install|i, exec:
      forms:
        - effect: install-package
          when: $1
          reason: it installs any gem, and builds its extensions
          examples: [gem install rake]
          not: [gem list]
    push|yank:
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
  evidence: {read: dotnet 10.0.401 help}
  commands:
    restore, clean, format:
      forms:
        - effect: run-project-code
          reason: it runs the targets in the project's files
          examples: [dotnet restore]
          not: [dotnet --info]
    build, test, run, pack, publish, msbuild, watch:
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
    add|tool:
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
