# Programs that run the command which follows their own arguments.

env:
  syntax: abbreviated options-first
  options: >-
    -i|--ignore-environment -0|--null -v|--debug -u|--unset= -C|--chdir= -a|--argv0= -P=
    -S|--split-string= --help --version
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  unbounded: [-C, -P, $1=-]  # a lone - is -i, and the command follows it
  forms:
    - {wraps: $1, examples: [env COMMAND, env -u DEBUG COMMAND]}
    - effect: run-code
      when: -S
      reason: -S splits a string into a command and runs it
      examples: [env -S 'COMMAND']
      not: [env -i ls -S]
    - effect: reveal-secrets
      when: -S=*${*
      minor: true
      reason: -S puts the values of variables into the command
      examples: ["env -S 'echo ${GITHUB_TOKEN}'"]
      not: [env -S 'echo hello']
    - effect: reveal-secrets
      unless: ["$*~[^=]*", -i, -S, --help, --version]
      evident: true
      reason: with no command it prints every variable, tokens included
      examples: [env]
      not: [env LANG=C ls]

command:
  syntax: options-first
  options: -p -v -V
  otherwise: harmless
  evidence: {observed: bash 5.2.15}
  forms:
    - {wraps: $1, unless: [-v, -V], examples: [command COMMAND], not: [command -v node],
       safer: [command -v *]}

builtin, noglob, nocorrect:
  syntax: options-first
  otherwise: harmless
  evidence: {read: the manuals of bash 5.2 and zsh 5.9}
  forms:
    - {wraps: $1, minor: true, examples: [builtin COMMAND]}

exec:
  syntax: options-first
  options: -a= -c -l
  otherwise: harmless
  evidence: {observed: bash 5.2.15}
  forms:
    - {wraps: $1, examples: [exec COMMAND]}

timeout|gtimeout:
  syntax: abbreviated options-first
  options: -k|--kill-after= -s|--signal= -v|--verbose --foreground --preserve-status
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {wraps: $2, examples: [timeout 60 COMMAND, timeout -s KILL 60 COMMAND]}

time:
  syntax: abbreviated options-first
  options: -p|--portability -v|--verbose -a|--append -l -f|--format= -o|--output=
  otherwise: harmless
  evidence: {observed: GNU time 1.9}
  forms:
    - {wraps: $1, examples: [time COMMAND]}
    - {writes: -o, minor: true, examples: [/usr/bin/time -o FILE true]}

nice:
  syntax: abbreviated options-first
  options: -n|--adjustment= -0 -1 -2 -3 -4 -5 -6 -7 -8 -9
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {wraps: $1, examples: [nice COMMAND, nice -n 10 COMMAND]}

ionice:
  syntax: abbreviated options-first
  options: -c|--class= -n|--classdata= -p|--pid= -t|--ignore
  otherwise: harmless
  forms:
    - {wraps: $1, unless: -p, examples: [ionice -c 3 COMMAND]}

stdbuf:
  syntax: abbreviated options-first
  options: -i|--input= -o|--output= -e|--error=
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {wraps: $1, examples: [stdbuf -oL COMMAND]}

setsid:
  syntax: abbreviated options-first
  options: -c|--ctty -f|--fork -w|--wait
  otherwise: harmless
  forms:
    - {wraps: $1, examples: [setsid COMMAND]}

nohup:
  syntax: options-first
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  footprint: {writes: [nohup.out, ~/nohup.out]}  # on a terminal
  forms:
    - {wraps: $1, examples: [nohup COMMAND]}

chronic, unbuffer, caffeinate:
  syntax: options-first
  otherwise: harmless
  forms:
    - {wraps: $1, examples: [chronic COMMAND]}

taskset, chrt:
  syntax: abbreviated options-first
  options: -p|--pid -c|--cpu-list -a|--all-tasks
  otherwise: harmless
  forms:
    - {wraps: $2, unless: -p, examples: [taskset 1 COMMAND]}

flock:
  syntax: abbreviated options-first
  options: -n|--nonblock -s|--shared -x|--exclusive -o|--close -w|--timeout= -E=
  otherwise: harmless
  forms:
    - {wraps: $2, examples: [flock . COMMAND]}
    - effect: run-code
      when: $2=-c|--command
      reason: -c runs a command line
      examples: [flock . -c 'COMMAND']
      not: [flock build.lock ls -c]

# Its input adds operands to the inner command, so a proof has to assume it.
xargs:
  syntax: abbreviated options-first
  options: >-
    -0|--null -x|--exit -r|--no-run-if-empty -t|--verbose -a|--arg-file= -d|--delimiter= -E= -I= -J= -L=
    -n|--max-args= -P|--max-procs= -s|--max-chars= -i|--replace=? -e|--eof=? -l|--max-lines=?
    --process-slot-var=
  otherwise: harmless
  evidence: {observed: GNU findutils 4.9.0}
  unbounded: --process-slot-var  # it sets any variable, such as PATH
  forms:
    - {wraps: $1, appends: true, examples: [xargs COMMAND], safer: [xargs grep *, xargs wc *]}
    - {reads: -a, examples: [xargs -a FILE]}

parallel:
  forms:
    - effect: run-code
      when: $1
      reason: it hands its arguments to a shell
      examples: ["parallel ::: 'COMMAND'"]
      not: [parallel --version]

watch, hyperfine, concurrently:
  forms:
    - effect: run-code
      when: $1
      reason: it hands its arguments to a shell
      examples: [watch 'COMMAND']
      not: [watch --version]

entr, watchexec:
  syntax: options-first
  options: -w|--watch= -e|--exts=
  forms:
    - {wraps: $1, examples: [entr -r COMMAND]}

nodemon:
  options: -x|--exec= -w|--watch= -e|--ext=
  forms:
    - effect: run-code
      when: -x
      reason: --exec runs any command
      examples: [nodemon --exec 'COMMAND']
      not: [nodemon server.js]
    - effect: run-project-code
      reason: it runs a script
      examples: [nodemon server.js]
      not: [node --version]

script:
  options: -c|--command= -q|--quiet
  forms:
    - effect: run-code
      when: [-c, $2]
      reason: -c runs any command line
      examples: [script -qc 'COMMAND' /dev/null]
      not: [script --version]

strace, ltrace:
  syntax: options-first
  options: -o|--output= -e= -p= -s= -u= -f -c
  forms:
    - {wraps: $1, examples: [strace COMMAND]}
    - {writes: -o, minor: true, examples: [strace -o FILE true]}

valgrind, xvfb-run, proxychains|proxychains4, torsocks, fakeroot, unshare, setpriv, cross-env:
  syntax: options-first
  forms:
    - {wraps: $1, examples: [valgrind COMMAND]}

busybox|toybox:
  syntax: options-first
  otherwise: harmless
  forms:
    - {wraps: $1, minor: true, examples: [busybox COMMAND]}
    - effect: run-code
      when: $1=sh|ash $2=-c
      reason: it holds a shell
      examples: [busybox sh -c 'COMMAND']
      not: [busybox ls -c]

tmux:
  options: -L= -S= -f= -c= -V
  forms:
    - effect: run-code
      when: [-c, $1=new*|send*|run*|split*|if*|respawn*|pipe*|popup|display-popup]
      reason: it runs any command in a pane
      examples: [tmux new-session -d 'COMMAND', tmux send-keys 'COMMAND' Enter]
      not: [tmux list-sessions]
      safer: [tmux list-sessions, tmux capture-pane *]

screen:
  syntax: options-first
  options: -S= -c= -d -m
  forms:
    - {wraps: $1, when: -m, examples: [screen -dm COMMAND]}

# A proxy that shortens the output of the command after it.
rtk:
  syntax: options-first
  options: -v|--verbose -u|--ultra-compact --skip-env --version
  evidence: {read: the source of rtk 0.16.0}
  forms:
    - {wraps: $1, minor: true, examples: [rtk COMMAND]}
  commands:
    gain, env, json, log, deps, smart, config, init, discover: {}
    proxy, test, err, summary:
      forms:
        - effect: run-code
          when: $1
          reason: proxy, test, err and summary run any command
          examples: [rtk proxy COMMAND]
          not: [rtk gain]
    read:
      forms:
        - {reads: $1, examples: [rtk read FILE]}
