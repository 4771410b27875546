# The shell's own commands. The harmless ones are in harmless.yaml.

eval:
  evidence: {read: bash 5.2.15 help}
  forms:
    - effect: run-code
      when: $1
      reason: it runs its arguments as a command line
      examples: [eval 'COMMAND']
      not: [eval]

source|.:
  syntax: options-first
  evidence: {read: bash 5.2.15 help}
  forms:
    - effect: run-code
      when: $1=/dev/*|/tmp/*|/proc/*
      evident: true
      reason: it runs any file as shell code
      examples: [source /tmp/setup.sh, source /dev/stdin]
      not: [source .venv/bin/activate]
      safer: [source .venv/bin/activate]
    - effect: run-project-code
      when: $1
      reason: it runs a script in the agent's shell
      examples: [source .venv/bin/activate]
      not: [source]

trap:
  options: -l -p
  otherwise: harmless
  forms:
    - effect: run-code
      when: $2
      unless: [-p, $1=-]
      reason: the shell runs the handler when the signal comes
      examples: [trap 'COMMAND' EXIT]
      not: [trap -l, trap - EXIT]

alias:
  otherwise: harmless
  forms:
    - effect: run-code
      when: $*=*=*
      minor: true
      reason: an alias changes what a permitted name runs
      examples: [alias ls='COMMAND']
      not: [alias]

export:
  options: -p
  otherwise: harmless
  evidence: {observed: bash 5.2.15}
  unbounded: $1  # any variable may steer a later command
  forms:
    - effect: run-code
      when: $*~(PATH|LD_\w+|DYLD_\w+|BASH_ENV|PS4|PROMPT_COMMAND|NODE_OPTIONS|PERL5OPT|RUBYOPT|LESSOPEN|\w*(PAGER|EDITOR|ASKPASS)|GIT_(SSH|EXTERNAL|CONFIG|EXEC|PROXY)\w*)\+?=.*
      minor: true
      reason: later commands run what a variable such as GIT_EXTERNAL_DIFF or PATH names
      examples: [export GIT_EXTERNAL_DIFF='COMMAND']
      not: [export NODE_ENV=test]
    - effect: reveal-secrets
      unless: $1
      minor: true
      reason: with no name it prints every exported variable
      examples: [export -p]
      not: [export NODE_ENV=test]

declare|typeset:
  forms:
    - effect: reveal-secrets
      unless: $*=*=*
      minor: true
      reason: with no assignment it prints variables
      examples: [declare -p]
      not: [declare -i count=0]

set:
  options: -e -u -x -f -v -a -o=? -k
  otherwise: harmless
  evidence: {observed: bash 5.2.15}
  unbounded: [-a, -k, -o=allexport|keyword, $1=allexport|keyword,
              $1=+A*, "$*~(?i).*(subst|all_?export)"]  # the last two are zsh's
  forms:
    - effect: reveal-secrets
      unless: [$1, -e, -u, -x, -f, -v, -a, -o, --]
      minor: true
      reason: with no arguments it prints every variable
      examples: [set]
      not: [set -e, set -o pipefail]

# Bash evaluates an array subscript wherever it expects a variable's name.
test|[:
  syntax: single-dash
  options: -v=
  otherwise: harmless
  evidence: {observed: bash 5.2.15}
  forms:
    - effect: run-code
      when: -v~.*\[.*(\$\(|`).*
      minor: true
      reason: bash runs a substitution in the subscript of the variable that -v names
      examples: ["test -v 'a[$(COMMAND)]'"]
      not: [test -f README.md, test -v HOME]

printf:
  syntax: options-first
  options: -v=
  otherwise: harmless
  evidence: {observed: bash 5.2.15}
  unbounded: -v
  forms:
    - effect: run-code
      when: -v~.*\[.*(\$\(|`).*
      minor: true
      reason: bash runs a substitution in the subscript of the variable that -v names
      examples: ["printf -v 'a[$(COMMAND)]' x"]
      not: [printf '%s' done]

read, unset:
  options: -p= -d= -t= -u= -i= -a=
  otherwise: harmless
  evidence: {observed: bash 5.2.15}
  # Setting or removing an exported variable steers later commands.
  unbounded: ["$*~[A-Z].*|.*_proxy|(cd|f|man|module_)?path", "-a~[A-Z].*"]
  forms:
    - effect: run-code
      when: $*~.*\[.*(\$\(|`).*
      minor: true
      reason: bash runs a substitution in the subscript of a variable's name
      examples: ["read 'DIRSTACK[$(COMMAND)]'"]
      not: [read line]

wait:
  options: -n -p=
  otherwise: harmless
  evidence: {observed: bash 5.2.15}
  unbounded: -p
  forms:
    - effect: run-code
      when: -p~.*\[.*(\$\(|`).*
      minor: true
      reason: bash runs a substitution in the subscript of the variable that -p names
      at-times: true
      examples: ["wait -n -p 'a[$(COMMAND)]'"]
      not: [wait -n -p pid]

jobs:
  syntax: options-first
  options: -x -l -p -r -s
  otherwise: harmless
  evidence: {observed: bash 5.2.15}
  forms:
    - {wraps: $1, when: -x, minor: true, examples: [jobs -x COMMAND]}

history:
  options: -a -w -r -n
  otherwise: harmless
  evidence: {observed: bash 5.2.15}
  footprint: {reads: ~/.*history, updates: ~/.*history}
  forms:
    - {reads: $1, when: [-r, -n], minor: true, at-times: true, examples: [history -r FILE]}
    - {writes: $1, when: [-a, -w], minor: true, examples: [history -w FILE]}
