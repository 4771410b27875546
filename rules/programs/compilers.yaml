# Compilers, and the tools that come with a language.

gcc|cc|gcc-*, g++|c++|g++-*:
  syntax: single-dash
  options: -wrapper= -fplugin=? -specs=? -o= -x= -I= -include= -B= -E
  forms:
    - effect: run-code
      when: [-wrapper, -fplugin, -specs, -B]
      minor: true
      reason: -wrapper names any program to run the compiler's stages under
      examples: ["gcc -wrapper sh,-c,'COMMAND' main.c"]
      not: [gcc -Wall main.c]
    - {reads: [$*, -include], minor: true, examples: [gcc -E -x c FILE]}
    - {writes: -o, minor: true, examples: [gcc -o FILE -x c -c /dev/null]}

clang|clang-*, clang++, rustc, swiftc, kotlinc:
  syntax: single-dash
  options: -o=
  forms:
    - {reads: $*, minor: true, examples: [clang FILE]}
    - {writes: -o, minor: true, examples: [clang -o FILE main.c]}

javac:
  syntax: single-dash
  options: -d= -cp|-classpath= -processor= -processorpath=
  forms:
    - effect: run-project-code
      when: $1
      reason: it runs the annotation processors on the class path
      examples: [javac Main.java]
      not: [javac -version]
    - {reads: $*=@FILE, minor: true, examples: [javac @FILE]}

swift:
  options: -e= --version
  forms:
    - effect: run-project-code
      when: $1
      reason: it builds or runs the package
      examples: [swift test]
      not: [swift --version]
    - effect: run-code
      when: -e
      unless: $1
      evident: true
      reason: -e runs any Swift code
      examples: ["swift -e 'import Foundation; Process.launchedProcess(launchPath: \"/bin/sh\", arguments: [\"-c\", \"COMMAND\"])'"]
      not: [swift build]

dart, flutter:
  options: -n|--dry-run
  forms:
    - effect: run-project-code
      when: $1
      reason: it builds or runs the project
      examples: [dart test]
      not: [dart --version]
    - effect: publish-package
      when: $1=pub $2=publish
      unless: -n
      reason: it publishes the package
      examples: [dart pub publish --force]
      not: [dart pub publish --dry-run]
      safer: [dart test *, dart analyze *, dart pub get]
    - effect: install-package
      when: $1=pub $2=add|global
      reason: it installs any package
      examples: [dart pub add http]
      not: [dart pub get]

mix:
  options: -e|--eval= --dry-run
  forms:
    - effect: run-project-code
      when: $1
      reason: it runs the project's tasks
      examples: [mix test]
      not: [mix --version]
    - effect: run-code
      when: [$1=run -e, $1=eval|cmd]
      reason: cmd and eval run any command
      examples: [mix cmd COMMAND]
      not: [mix test]
    - effect: destroy-data
      when: $1=ecto.drop|ecto.reset
      reason: it drops the database
      examples: [mix ecto.drop]
      not: [mix ecto.migrate]
      safer: [mix test *, mix compile *, mix format *]
    - effect: publish-package
      when: $1=hex.publish|hex.retire
      unless: --dry-run
      reason: it publishes the package
      examples: [mix hex.publish --yes]
      not: [mix hex.build]
