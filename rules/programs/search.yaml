grep|ggrep, egrep, fgrep:
  syntax: abbreviated
  options: >-
    -e|--regexp= -f|--file= -r|-R|--recursive|--dereference-recursive -d|--directories=
    -m|--max-count= -A|--after-context= -B|--before-context= -C|--context= -D|--devices=
    --include= --exclude= --exclude-dir= --exclude-from= --label= --color=?
  otherwise: harmless
  evidence: {observed: GNU grep 3.8}
  forms:
    - {reads: $2+, examples: [grep '' FILE, grep -n '' FILE]}
    - {reads: [$1, -f], when: [-e, -f], examples: [grep -e '' FILE]}
    - {reads: $2+, when: [-r, -d=rec*], recursive: true, examples: [grep -r '' FILE]}
    - {reads: $1, when: [-r -e, -r -f, -d=rec* -e, -d=rec* -f], recursive: true,
       examples: [grep -r -e '' FILE]}
    - {reads: ., when: [-r, -d=rec*], unless: [$2, -e $1, -f $1], recursive: true,
       examples: [grep -r KEY]}

rg:
  options: >-
    -e|--regexp= -f|--file= --pre= --pre-glob= --hostname-bin= -g|--glob= --iglob= -t|--type=
    -T|--type-not= -m|--max-count= -A|--after-context= -B|--before-context= -C|--context=
    -r|--replace= -j|--threads= -M|--max-columns= -d|--max-depth= -E|--encoding= --color= --sort=
    --files -V|--version --ignore-file= --context-separator= --field-context-separator=
    --field-match-separator= --hyperlink-format= --type-clear=
  otherwise: harmless
  evidence: {observed: ripgrep 13.0.0}
  forms:
    - effect: run-code
      when: [--pre, --hostname-bin, RIPGREP_CONFIG_PATH]
      reason: --pre runs any program on each file that is searched
      examples: [rg --pre sh . setup.sh]
      not: [rg --pretty TODO, rg -e --pre src]
    - {reads: $2+, unless: --files, recursive: true, examples: [rg . FILE]}
    - {reads: [$1, -f], when: [-e, -f], recursive: true, examples: [rg -e . FILE]}
    - {reads: ., when: [$1, -e, -f], unless: [$2, -e $1, -f $1, --files], recursive: true,
       examples: [rg -uu KEY]}
    - {reads: --ignore-file, possible: true, examples: [rg --files --ignore-file FILE]}

ag, ack:
  options: --pager= --output= --ackrc= -A= -B= -C=? -G= -m= --match=
  forms:
    - effect: run-code
      when: [--pager, --ackrc]
      minor: true
      reason: --pager names a command that receives the results, in ack only on a terminal
      examples: [ag --pager 'COMMAND' TODO]
      not: [ag TODO src]
    - {reads: $2+, recursive: true, examples: [ag . FILE]}
    - {reads: ., when: [$1, --match], unless: $2, recursive: true, examples: [ag KEY]}

find|gfind:
  syntax: whole-words
  options: >-
    -exec|-execdir|-ok|-okdir= -delete -fprint|-fprint0|-fprintf|-fls= -files0-from= -name= -iname=
    -path= -ipath= -regex= -iregex= -type= -maxdepth= -mindepth= -newer= -mtime= -mmin= -size=
    -perm= -user= -printf=
  otherwise: harmless
  evidence: {observed: GNU findutils 4.9.0}
  forms:
    - effect: run-code
      when: -exec
      reason: -exec runs any command
      examples:
        - find . -maxdepth 0 -exec COMMAND ';'
        - find . -maxdepth 0 -exec sh -c 'COMMAND' {} +
      not: [find . -name '*.py', find . -name -exec, find . -executable]
    - effect: recursive-delete
      when: -delete
      reason: -delete removes everything that it finds
      examples: [find src -delete, find . -type f -delete]
      not: [find . -name -delete]
    - {wraps: -exec, appends: true, minor: true, examples: ["find . -exec COMMAND {} +"]}
    - {writes: $*, when: -delete, recursive: true, examples: [find FILE -delete]}
    - {writes: ., when: -delete, unless: $1, recursive: true, examples: [find -delete]}
    - {writes: -fprint, minor: true, examples: [find . -fprint FILE]}
    - {reads: -files0-from, minor: true, examples: [find -files0-from FILE]}

fd, fdfind:
  options: >-
    -x|--exec= -X|--exec-batch= -e|--extension= -t|--type= -E|--exclude= -d|--max-depth=
    -S|--size= -c|--color= -j|--threads= -o|--owner= --ignore-file=
  otherwise: harmless
  evidence: {observed: fd 8.6.0}
  forms:
    - effect: run-code
      when: [-x, -X]
      reason: --exec runs any command
      examples: [fd -X sh -c 'COMMAND', fd -x COMMAND]
      not: [fd -e py, fd -tx]
    - {reads: --ignore-file, possible: true, examples: [fd --ignore-file FILE]}

ast-grep|sg:
  options: -U|--update-all -p|--pattern= -r|--rewrite= -l|--lang=
  forms:
    - {writes: ., when: -U, recursive: true, minor: true, examples: [ast-grep -p a -r b -U]}

fzf:
  options: --bind= --preview= -f|--filter=
  forms:
    - effect: run-code
      when: [--bind, --preview]
      minor: true
      reason: a binding or a preview runs any command
      examples: ["fzf --bind 'start:become(COMMAND)'"]
      not: [fzf --filter main]
