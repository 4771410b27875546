sh|dash|ash|ksh, bash, zsh:
  syntax: options-first
  options: -c -s -i -l|--login -n -e -u -x -v -o= -O= --rcfile|--init-file= --version --help
  evidence: {read: the manuals of bash 5.2 and zsh 5.9 and dash 0.5, for: [sh, bash, zsh]}
  forms:
    - effect: run-code
      when: [-c, -s, -i, --rcfile, $1=-|/dev/*]
      unless: [-n, --version, --help]
      reason: -c runs any command line
      examples: [sh -c 'COMMAND', sh -lc 'COMMAND']
      not: [sh scripts/test.sh -c, sh -n scripts/test.sh]
      safer: [sh scripts/test.sh]
    - effect: run-code
      unless: [$1, -c, -n, --version, --help]
      reason: with no script it runs whatever is piped in
      examples: [sh]
      not: [sh --version]
    - effect: run-code
      when: $1=+*
      minor: true
      reason: +n takes -n back, and -c then runs any command line
      examples: [sh -n +n -c 'COMMAND']
      not: [sh -n scripts/test.sh]
    - effect: run-project-code
      when: $1
      unless: [-c, -n]
      reason: it runs a script
      examples: [sh scripts/test.sh]
      not: [sh -n scripts/test.sh]
    - {reads: $1, when: -n, minor: true, examples: [sh -nv FILE]}

fish, nu, csh|tcsh:
  syntax: options-first
  options: -c|--command|--commands= -C|--init-command= -e|--execute= --version
  evidence: {read: nu 0.111.0 help, for: nu}
  forms:
    - effect: run-code
      when: [-c, -C, -e]
      reason: -c runs any command line
      examples: [fish -c 'COMMAND']
      not: [fish --version]
    - effect: run-project-code
      when: $1
      reason: it runs a script
      examples: [fish scripts/test]
      not: [fish --version]

pwsh|pwsh.exe, powershell|powershell.exe:
  syntax: single-dash options-first
  options: >-
    -Command|-command|-c= -EncodedCommand|-encodedcommand|-enc|-ec|-e= -File|-file|-f=
    -ExecutionPolicy= -NoProfile -NonInteractive
  forms:
    - effect: run-code
      when: [-Command, -EncodedCommand]
      reason: -Command runs any command line
      examples: [pwsh -Command 'COMMAND', pwsh -c 'COMMAND']
      not: [pwsh -File build.ps1]
    - effect: run-project-code
      when: -File
      reason: it runs a script
      examples: [pwsh -File build.ps1]
      not: [pwsh -Version]

cmd|cmd.exe:
  forms:
    - effect: run-code
      when: $*~(?i)//?[ck].*
      reason: /c runs any command line
      examples: [cmd /c COMMAND]
      not: ["cmd /?"]
