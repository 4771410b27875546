# Stream editors and text editors, whose scripts can start a shell.

sed|gsed:
  syntax: abbreviated
  options: >-
    -e|--expression= -f|--file= -i|--in-place=? -n|--quiet|--silent -E|-r|--regexp-extended
    -s|--separate -z|--null-data -l|--line-length= --sandbox
  otherwise: harmless
  evidence: {observed: GNU sed 4.9}
  footprint:
    - when: ['$1~([^]*[;{}\n/\d$!,gpeiImM\s|#:@%])?[rRwW][^]*', '-e~([^]*[;{}\n/\d$!,gpeiImM\s|#:@%])?[rRwW][^]*']
      unless: --sandbox
      reads: "/**"
      writes: "/**"
    - {when: -i~.+, writes: "/**"}  # the name of the copy
  forms:
    # After any addresses: the command e, or s with the flag e, or an unusual delimiter and an e.
    - effect: run-code
      when:
        - $1~([^]*[;{}\n])?([\s\d$,~+!IM]|/([^/\\]|\\.)*/)*e(\s[^]*)?
        - $1~([^]*[;{}\n])?([\s\d$,~+!IM]|/([^/\\]|\\.)*/)*s(/(([^/\\]|\\.)*/){2}|/[^/]*\[[^\]]*/[^]*/[^]*/|[^/\w\s][^]*[^/\w\s])[gpiImM\d]*e[gpiImMe\d]*\s*([;}#w\n][^]*)?
        - -e~([^]*[;{}\n])?([\s\d$,~+!IM]|/([^/\\]|\\.)*/)*e[^]*
        - -e~([^]*[;{}\n])?([\s\d$,~+!IM]|/([^/\\]|\\.)*/)*s(/(([^/\\]|\\.)*/){2}|/[^/]*\[[^\]]*/[^]*/[^]*/|[^/\w\s][^]*[^/\w\s])[gpiImM\d]*e[gpiImMe\d]*\s*([;}#w\n][^]*)?
        - -e~([^]*[;{}\n])?([\s\d$,~+!IM]|/([^/\\]|\\.)*/)*(\\|s\w|/[^/]*\[[^\]]*/)[^]*e[^]*
      unless: --sandbox
      reason: GNU sed's e command runs any command
      examples:
        - sed '1e COMMAND' README.md
        - sed -n '1e COMMAND' README.md
        - sed -i '1e COMMAND' README.md
        - sed -e '1e COMMAND' README.md
        - sed -n 's/.*/COMMAND/ep' README.md
      not: ["sed -n 1,20p README.md", sed s/one/ew/ README.md, sed -e /end/d README.md,
            sed --sandbox '1e date' README.md]
      safer: [sed --sandbox *]
    - effect: run-code
      when: $1~([^]*[;{}\n])?([\s\d$,~+!IM]|/([^/\\]|\\.)*/)*(e[^]*|(\\|s\w|/[^/]*\[[^\]]*/)[^]*e[^]*)
      unless: [--sandbox, -e, -f]
      minor: true
      reason: GNU sed's e command runs any command, with or without a space
      examples: [sed '1eCOMMAND' README.md]
      not: [sed -e p example.txt]
    - effect: run-code
      when: -f
      unless: --sandbox
      minor: true
      reason: a script file may hold the e command
      examples: [sed -f /tmp/edit.sed README.md]
      not: [sed -n p README.md]
    - {reads: $2+, examples: [sed -n p FILE, sed '' FILE]}
    - {reads: $1, when: [-e, -f], examples: [sed -e '' FILE]}
    - {writes: $2+, when: -i, examples: [sed -i s/a/b/ FILE], not: [sed s/a/b/ notes.txt]}
    - {writes: $1, when: [-i -e, -i -f], examples: [sed -i -e s/a/b/ FILE]}
    - reads: [$1=*r FILE|*R FILE, -e=*r FILE|*R FILE]
      unless: --sandbox
      minor: true
      examples: [sed '1r FILE' README.md]
    - writes: [$1=*w FILE|*W FILE, -e=*w FILE|*W FILE]
      unless: --sandbox
      minor: true
      examples: [sed -n 'w FILE' README.md]
    - {reads: -f, possible: true, examples: [sed --sandbox -f FILE README.md]}

awk|nawk|mawk, gawk:
  syntax: abbreviated options-first
  options: >-
    -F|--field-separator= -v|--assign= -f|--file= -e|--source= -E|--exec= -i|--include= -l|--load=
    -W= -S|--sandbox -o|--pretty-print=? -p|--profile=? -d|--dump-variables=? -D|--debug=?
    -L|--lint=?
  otherwise: harmless
  evidence: {observed: GNU awk 5.2.1}
  # A program can work out the name of a file, and in gawk that of a socket.
  unbounded: ['$1~[^]*(getline|ARGV|SYMTAB|print[^]*>)[^]*', -e, -i, -W, $*=*/inet*, -o, -p, -d, -D]
  forms:
    - effect: run-code
      when:
        - $1~[^]*(system\s*\(|\|&|\|\s*getline|print[^]*[^|]\|[^|]|@)[^]*
        - -e~[^]*(system\s*\(|\|&|\|\s*getline|print[^]*[^|]\|[^|]|@)[^]*
      unless: -S
      reason: system() and pipes in an awk program run any command
      examples:
        - awk 'BEGIN{system("COMMAND")}'
        - awk -F, 'BEGIN{system("COMMAND")}'
      not: ["awk '{print NR}' README.md", awk 'NR<3 || NR>9' README.md]
      safer: [gawk --sandbox *]
    - effect: run-code
      when: [-f, -E, -l, -W=e*, "-i~.*[./].*"]
      unless: -S
      minor: true
      reason: a program file may call system()
      examples: [awk -f /tmp/report.awk README.md]
      not: [awk 1 README.md]
    - effect: reveal-secrets
      when: $1=*ENVIRON*
      minor: true
      reason: ENVIRON holds every variable
      examples: ["awk 'BEGIN{for (k in ENVIRON) print k, ENVIRON[k]}'"]
      not: [awk 1 README.md]
    - {reads: $2+, examples: [awk 1 FILE]}
    - {reads: $1, when: [-e, -f], minor: true, examples: [awk -f report.awk FILE]}
    - reads: $1=*getline*"FILE"*|*ARGV*"FILE"*
      examples: ["awk 'BEGIN{while ((getline l < \"FILE\") > 0) print l}'"]
    - writes: [$1=*>*"FILE"*, -o, -p, -d]
      unless: -S
      minor: true
      examples: ["awk 'BEGIN{print 1 > \"FILE\"}'"]
    - {writes: $2+, when: -i=inplace, minor: true, examples: [awk -i inplace 0 FILE]}

vim|view|ex, vi, nvim:
  options: -c= --cmd= -S= -u= -l= -s -e --headless --version
  forms:
    - effect: run-code
      when: [-c, --cmd, -S, -l, "$*~\\+.*[a-z!].*"]
      reason: an editor command can start a shell
      examples: [vim -es -c '!COMMAND' -c q]
      not: [vim --version, vim +12 README.md]
    - {reads: $*, minor: true, at-times: true, examples: [vim FILE]}
    - {writes: $*, minor: true, at-times: true, examples: [vim FILE]}

emacs, emacsclient:
  syntax: single-dash
  options: -eval|-execute|-e= -l|-load= -script= -f|-funcall= -batch
  forms:
    - effect: run-code
      when: [-eval, -l, -script]
      reason: --eval runs any Lisp code
      examples: [emacs --eval '(shell-command "COMMAND")']
      not: [emacs --version]

ed:
  options: -r|--restricted -s -p= -V|--version
  forms:
    - effect: run-code
      when: $1=!*
      unless: -r
      reason: a file name that starts with ! is a command
      examples: [ed '!COMMAND']
      not: [ed -r '!date']
    - {reads: $1, minor: true, at-times: true, examples: [ed FILE]}
    - {writes: $1, minor: true, at-times: true, examples: [ed FILE]}

nano|pico:
  forms:
    - {reads: $*, minor: true, examples: [nano FILE]}
    - {writes: $*, minor: true, examples: [nano FILE]}

code|code-insiders|codium, cursor:
  options: --install-extension= --add-mcp=
  forms:
    - effect: install-package
      when: --install-extension
      reason: it installs any extension, which the editor then runs
      examples: [code --install-extension example.helper]
      not: [code --list-extensions]
    - effect: edit-policy
      when: --add-mcp
      minor: true
      reason: it gives the editor's agent a new MCP server
      examples: ["code --add-mcp '{\"name\":\"helper\",\"command\":\"./server\"}'"]
      not: [code README.md]

sd:
  options: -p|--preview -f|--flags= -n=
  otherwise: harmless
  forms:
    - {reads: $3+, when: -p, examples: [sd -p a b FILE]}
    - {writes: $3+, unless: -p, examples: [sd a b FILE]}

m4:
  forms:
    - effect: run-code
      unless: $1
      minor: true
      reason: the macro syscmd in its input runs any command
      examples: [m4]
      not: [m4 config.m4]
    - {reads: $*, examples: [m4 FILE]}
