# Programs that print the files they are given.

cat, tac, nl, paste, fold, fmt, expand, unexpand, pr, tsort, od, base32:
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {reads: $*, examples: [cat FILE]}

comm:
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {reads: $*, examples: [comm FILE /dev/null]}

join:
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {reads: $*, examples: [join -a 1 FILE /dev/null]}

head, tail:
  syntax: abbreviated
  options: -n|--lines= -c|--bytes=
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {reads: $*, examples: [head FILE, head -n 100 FILE]}

cut:
  syntax: abbreviated
  options: -b|--bytes= -c|--characters= -d|--delimiter= -f|--fields= --output-delimiter=
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {reads: $*, examples: [cut -c1- FILE]}

rev, column:
  otherwise: harmless
  evidence: {observed: util-linux 2.38.1}
  forms:
    - {reads: $*, examples: [rev FILE]}

hexdump|hd:
  syntax: abbreviated
  options: -f|--format-file= -e|--format= -n|--length= -s|--skip=
  otherwise: harmless
  evidence: {observed: util-linux 2.38.1}
  forms:
    - {reads: [$*, -f], examples: [hexdump -C FILE]}

more:
  forms:
    - {reads: $*, examples: [more FILE]}

strings:
  otherwise: harmless
  evidence: {observed: binutils 2.40}
  footprint: {when: $*=@*, reads: "/**"}  # that file names others
  forms:
    - {reads: [$*, $*=@FILE], examples: [strings FILE]}

base64:
  syntax: abbreviated
  options: -w|--wrap= -o|--output= --input=
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {reads: [$*, --input], examples: [base64 FILE]}
    - {writes: -o, possible: true, examples: [base64 -o FILE]}  # on macOS

xxd:
  syntax: single-dash
  options: -c|-cols= -g|-groupsize= -l|-len= -s|-seek= -o= -n|-name= -r|-revert -p|-ps -i -b -u
  otherwise: harmless
  evidence: {observed: xxd 2022-01-14}
  forms:
    - {reads: $1, examples: [xxd FILE]}
    - {writes: $2, minor: true, examples: [xxd -r dump.hex FILE]}

zcat|gzcat, bzcat, xzcat, zstdcat:
  otherwise: harmless
  forms:
    - {reads: $*, minor: true, examples: [zcat -f FILE]}

zgrep:
  forms:
    - {reads: $*, examples: [zgrep . FILE]}

sort:
  syntax: abbreviated
  options: >-
    -o|--output= -k|--key= -t|--field-separator= -S|--buffer-size= -T|--temporary-directory=
    --compress-program= --files0-from= --random-source= --parallel= -c|--check=?
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  footprint:
    - {when: -T, updates: "/**/sort??????"}
    - {when: --files0-from, reads: "/**"}
  forms:
    - effect: run-code
      when: --compress-program
      minor: true
      reason: --compress-program pipes the input through any program, such as a shell
      examples: [sort -S 1k --compress-program=sh commands.txt]
      not: [sort -u names.txt]
    - {reads: [$*, --files0-from], examples: [sort FILE]}
    - {writes: -o, minor: true, examples: [sort -o FILE notes.txt]}

uniq:
  syntax: abbreviated
  options: -f|--skip-fields= -s|--skip-chars= -w|--check-chars= -c|--count -d -u -i
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {reads: $1, examples: [uniq FILE]}
    - {writes: $2, minor: true, examples: [uniq notes.txt FILE]}

shuf:
  syntax: abbreviated
  options: -o|--output= -n|--head-count= --random-source=
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {reads: $*, examples: [shuf FILE]}
    - {reads: --random-source, possible: true, examples: [shuf -i0-255 -rn4 --random-source=FILE]}
    - {writes: -o, minor: true, examples: [shuf -o FILE notes.txt]}

iconv:
  syntax: abbreviated
  options: -o|--output= -f|--from-code= -t|--to-code=
  otherwise: harmless
  evidence: {observed: glibc 2.36}
  forms:
    - {reads: $*, examples: [iconv FILE]}
    - {writes: -o, minor: true, examples: [iconv -o FILE notes.txt]}

diff:
  syntax: abbreviated
  options: >-
    -r|--recursive -q|--brief -U= -C= -x|--exclude= -X|--exclude-from= -I|--ignore-matching-lines=
    -L|--label= --from-file= --to-file= -F|--show-function-line= -D|--ifdef= -S|--starting-file=
    --line-format= --old-line-format= --new-line-format= --unchanged-line-format=
    --old-group-format= --new-group-format= --changed-group-format= --unchanged-group-format=
    --palette=
  otherwise: harmless
  evidence: {observed: GNU diffutils 3.8}
  forms:
    - {reads: [$*, --from-file, --to-file], unless: -q, examples: [diff /dev/null FILE]}
    - {reads: $*, when: -r, unless: -q, recursive: true, examples: [diff -rN FILE /tmp/empty]}
    - {reads: [$*, --from-file, --to-file], unless: -q, recursive: true, possible: true,
       examples: [diff -N FILE /tmp/empty]}

colordiff:
  syntax: abbreviated
  options: >-
    -r|--recursive -q|--brief -U= -C= -x|--exclude= -X|--exclude-from= -I= --label= --from-file=
    --to-file=
  otherwise: harmless
  forms:
    - {reads: [$*, --from-file, --to-file], unless: -q, examples: [colordiff /dev/null FILE]}
    - {reads: $*, when: -r, unless: -q, recursive: true, examples: [colordiff -rN FILE /tmp/empty]}

cmp:
  options: -l|--verbose -b|--print-bytes -i= -n=
  otherwise: harmless
  evidence: {observed: GNU diffutils 3.8}
  forms:
    - {reads: $*, when: [-l, -b], minor: true, examples: [cmp -bl FILE /dev/zero]}

# These print no content, except that they quote a list of names in their errors.
wc, du:
  syntax: abbreviated
  options: --files0-from=
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {reads: --files0-from, minor: true, examples: [wc --files0-from=FILE], not: [wc -l notes.txt]}

md5sum|md5, sha1sum|shasum, sha256sum, sha512sum, b2sum, cksum:
  syntax: abbreviated
  options: -c|--check
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - {reads: $*, when: -c, possible: true, examples: [md5sum -c FILE]}

file:
  syntax: abbreviated
  options: -f|--files-from= -m|--magic-file= -C|--compile -F|--separator= -e= -P= -d|--debug
  otherwise: harmless
  evidence: {observed: file 5.44}
  footprint: {when: [-m, -f -d], reads: "/**"}  # -m takes a list, and folders
  forms:
    - {reads: [-f, -m], minor: true, examples: [file -f FILE], not: [file notes.txt]}
    - {writes: ., when: -C, minor: true, examples: [file -C -m magic]}
    - {reads: $*, when: -d, possible: true, examples: [file -d FILE]}

tree:
  options: -o= -L= -P= -I= -H= -T= -R --fromfile|--fromtabfile --infofile= --hintro= --houtro=
  otherwise: harmless
  evidence: {observed: tree 2.1.0}
  forms:
    - {reads: $*, when: --fromfile, minor: true, examples: [tree --fromfile FILE]}
    - {reads: [--hintro, --houtro], minor: true, examples: [tree -H . --hintro=FILE]}
    - {writes: -o, minor: true, examples: [tree -o FILE]}
    - {writes: ., when: -R, minor: true, examples: [tree -R -L 1 -H .]}
    - {reads: --infofile, possible: true, examples: [tree --infofile FILE]}

less:
  options: -o|-O|--log-file|--LOG-FILE= -p|--pattern= -k|--lesskey-file|--lesskey-src|--lesskey-content=
  otherwise: harmless
  forms:
    - effect: run-code
      when: [$*=+*!*, -k]
      minor: true
      at-times: true
      reason: on a terminal, an initial command may start a shell
      examples: [less '+!COMMAND' README.md]
      not: [less +G README.md]
    - {reads: $*, examples: [less FILE]}
    - {writes: -o, possible: true, examples: [less -o FILE]}

bat|batcat:
  options: --pager= --paging= -l|--language= -r|--line-range= --style= --theme=
  otherwise: harmless
  forms:
    - effect: run-code
      when: [--pager, BAT_PAGER, PAGER]
      minor: true
      reason: --pager names a command that bat runs
      examples: [bat --paging=always --pager 'COMMAND' README.md]
      not: [bat README.md]
    - {reads: $*, examples: [bat FILE]}

man:
  syntax: abbreviated
  options: -P|--pager= -H|--html=? -C|--config-file= -l|--local-file -M|--manpath=
  otherwise: harmless
  evidence: {observed: man-db 2.11.2}
  footprint: {runs: ~/.manpath}
  forms:
    - effect: run-code
      when: [-H, -P, -C, MANPAGER, PAGER, MANOPT]
      minor: true
      reason: --html and --pager name commands that man runs
      examples: [man --html='COMMAND' ls]
      not: [man ls]
    - {reads: $*, when: [-l, "$*~.*/[^/]+"], minor: true, examples: [man -l FILE]}

jq|gojq:
  options: >-
    -f|--from-file -n|--null-input -r|--raw-output -R|--raw-input -c -s -e -L|--library-path= --arg= --argjson=
    --rawfile= --slurpfile= --indent= --run-tests
  otherwise: harmless
  evidence: {observed: jq 1.6}
  footprint: {when: [$*=*import*|*include*, -L], reads: ["/**/*.json", "/**/*.jq"]}
  forms:
    - effect: reveal-secrets
      when: $*~(.*[^\w.\x22/-])?(env|\$\s*ENV)(\W.*)?
      minor: true
      reason: the filter env prints every variable
      examples: [jq -n env]
      not: [jq .env package.json]
    - effect: reveal-secrets
      when: ['$*~(.*[^\w.])?env(\W.*)?', $*=*$*ENV*, -f, --run-tests,
             '$*~(.*\W)?(import|include)\W.*']
      possible: true
      reason: an error may quote the variables, and the filter may lie in a file
      examples: [jq -n 1/env, jq -n -f filter.jq]
      not: [jq .env package.json]
    - {reads: $2+, examples: [jq -R . FILE]}
    - {reads: $1, when: [-f, --rawfile, --slurpfile, --run-tests], minor: true,
       examples: [jq -n -f FILE]}

jaq:
  options: -i|--in-place
  forms:
    - {reads: $2+, examples: [jaq -R . FILE]}
    - {writes: $2+, when: -i, examples: [jaq -i .a=1 FILE]}

yq:
  options: -i|--inplace|--in-place -o|--output-format= -p|--input-format= -s|--split-exp=
  forms:
    - {reads: $*, examples: [yq . FILE]}
    - {writes: $*, when: -i, examples: [yq -i .a=1 FILE]}

xmllint:
  syntax: single-dash
  options: -o|--output= --xpath= --schema=
  forms:
    - {reads: $*, minor: true, examples: [xmllint FILE]}
    - {writes: -o, minor: true, examples: [xmllint --output FILE pom.xml]}

bc:
  otherwise: harmless
  forms:
    - {reads: $*, possible: true, examples: [bc FILE]}

objdump, readelf, nm:
  forms:
    - {reads: $*=@FILE, possible: true, examples: [nm @FILE]}

tokei: harmless

cloc:
  options: --extract-with= --vcs= --out|--report-file=
  forms:
    - effect: run-code
      when: [--extract-with, --vcs]
      unless: --vcs=git|svn
      minor: true
      reason: --extract-with and --vcs name commands that it runs
      examples: [cloc --vcs='COMMAND']
      not: [cloc src]
    - {writes: --out, minor: true, examples: [cloc --out FILE src]}

javap:
  options: -J=?
  forms:
    - effect: run-code
      when: -J=*agent*
      minor: true
      reason: -J passes any option, such as an agent, to the JVM
      examples: ["javap -J-javaagent:agent.jar Main"]
      not: [javap -p Main]
