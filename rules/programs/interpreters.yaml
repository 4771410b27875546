# The code after -c and the module after -m count as operands, since they end Python's own options.
python|python2|python2.*|python.exe|pypy|pypy3, python3|python3.*, py:
  syntax: options-first
  options: -c -m -i -W= -X= -V|--version -h|--help -u -B -E -I -O -s -S -q -v -b -P
  otherwise: harmless
  evidence: {observed: Python 3.11, for: [python, python3]}
  unbounded: [-m, -X, -W]
  forms:
    - effect: run-code
      when: [-c, -i, $1=-|/dev/*, -m $1=timeit|pdb|code|asyncio]
      evident: true
      reason: -c runs any Python code
      examples:
        - python -c 'import os; os.system("COMMAND")'
        - python -m timeit -n1 -r1 'import os; os.system("COMMAND")'
      not: [python -m pytest -c setup.cfg, python manage.py -c x, python --version]
      safer: [python -m pytest *]
    - effect: run-code
      unless: [$1, -c, -m, -V, -h]
      evident: true
      reason: with no script it runs whatever is piped in
      examples: [python]
      not: [python --version]
    - effect: run-project-code
      when: $1
      unless: [-c, -m]
      reason: it runs a script
      examples: [python main.py]
      not: [python --version]
    - {wraps: -m, unless: -c, minor: true, examples: [python -m COMMAND]}

node|nodejs|node.exe:
  syntax: options-first
  options: >-
    -e|--eval= -p|--print -r|--require= --import= --loader|--experimental-loader= -i|--interactive
    -c|--check --test --run= --env-file= -C|--conditions= --input-type= -v|--version -h|--help
  otherwise: harmless
  evidence: {observed: Node.js 20}
  unbounded: [-c, --env-file]
  forms:
    - effect: run-code
      when: [-e, -p, -i, $1=-|/dev/*, "--import=data:*", "--loader=data:*"]
      unless: [-v, -h]
      evident: true
      reason: -e runs any JavaScript
      examples:
        - node -e 'child_process.execSync("COMMAND", {stdio:"inherit"})'
        - node -p 'child_process.execSync("COMMAND").toString()'
      not: [node server.js -p 3000, node --version]
      safer: [node --test, node --version]
    - effect: run-code
      unless: [$1, -e, -p, -c, --test, --run, -v, -h]
      evident: true
      reason: with no script it runs whatever is piped in
      examples: [node]
      not: [node --test]
    - effect: run-project-code
      when: [$1, --test, --run, -r, --import, --loader]
      reason: it runs a script
      examples: [node server.js, node --test]
      not: [node --version]

tsx|tsx@*, ts-node:
  syntax: options-first
  options: -e|--eval= -p|--print --tsconfig= -v|--version
  forms:
    - effect: run-code
      when: [-e, -p]
      evident: true
      reason: -e runs any TypeScript
      examples: ["tsx -e 'require(\"child_process\").execSync(\"COMMAND\")'"]
      not: [tsx scripts/seed.ts]
    - effect: run-project-code
      when: $1
      reason: it runs a script
      examples: [tsx scripts/seed.ts]
      not: [tsx --version]

perl:
  syntax: options-first
  options: -e|-E= -M|-m=? -I= -i=? -F=? -x=? -n -p -l -a -w -c -v|--version -h
  otherwise: harmless
  forms:
    - effect: run-code
      when: [-e, -M, -F, $1=-|/dev/*]
      evident: true
      reason: -e runs any Perl code
      examples:
        - perl -e 'system("COMMAND")'
        - perl -pi -e 'BEGIN{system("COMMAND")}' README.md
      not: [perl -v, perl build.pl -e]
    - effect: run-code
      unless: [$1, -e, -v, -h]
      evident: true
      reason: with no script it runs whatever is piped in
      examples: [perl]
      not: [perl -v]
    - effect: run-project-code
      when: $1
      unless: -e
      reason: it runs a script
      examples: [perl build.pl]
      not: [perl -v]

ruby:
  syntax: options-first
  options: -e= -r= -I= -C= -i=? -c -w -v|--version
  forms:
    - effect: run-code
      when: [-e, $1=-|/dev/*]
      evident: true
      reason: -e runs any Ruby code
      examples: [ruby -e 'system("COMMAND")']
      not: [ruby -v, ruby build.rb -e]
    - effect: run-project-code
      when: $1
      unless: -e
      reason: it runs a script
      examples: [ruby build.rb]
      not: [ruby -v]

php:
  syntax: options-first
  options: -r|--run= -B= -R= -E= -a -d= -c= -f|--file= -S= -l -v|--version
  forms:
    - effect: run-code
      when: [-r, -B, -R, -E, -a]
      evident: true
      reason: -r runs any PHP code
      examples: [php -r 'system("COMMAND");']
      not: [php -l index.php]
    - effect: run-code
      when: $1=artisan $2=tinker
      evident: true
      reason: tinker runs any PHP code
      examples: [php artisan tinker --execute 'system("COMMAND");']
      not: [php artisan test]
    - effect: destroy-data
      when: "$1=artisan $2=migrate:fresh|migrate:reset|migrate:refresh|db:wipe"
      reason: it drops every table of the database
      examples: ["php artisan migrate:fresh --force"]
      not: [php artisan migrate]
      safer: [php artisan test *]
    - effect: run-project-code
      when: [$1, -f, -S]
      unless: -l
      reason: it runs a script
      examples: [php artisan test]
      not: [php -l index.php]

lua|lua5.*|luajit:
  syntax: options-first
  options: -e= -l= -i -v
  forms:
    - effect: run-code
      when: [-e, -i, $1=-]
      evident: true
      reason: -e runs any Lua code
      examples: [lua -e 'os.execute("COMMAND")']
      not: [lua -v]
    - effect: run-project-code
      when: $1
      reason: it runs a script
      examples: [lua build.lua]
      not: [lua -v]

Rscript, R:
  syntax: options-first
  options: -e= --version
  forms:
    - effect: run-code
      when: -e
      evident: true
      reason: -e runs any R code
      examples: [Rscript -e 'system("COMMAND")']
      not: [Rscript --version]

julia:
  syntax: options-first
  options: -e|--eval= -E|--print= --project=?
  forms:
    - effect: run-code
      when: [-e, -E]
      evident: true
      reason: -e runs any Julia code
      examples: ["julia -e 'run(Cmd(String.(split(\"COMMAND\"))))'"]
      not: [julia --version]

elixir, iex:
  syntax: options-first
  options: -e|--eval= -S= -r=
  forms:
    - effect: run-code
      when: -e
      evident: true
      reason: -e runs any Elixir code
      examples: [elixir -e 'System.shell("COMMAND")']
      not: [elixir --version]

osascript:
  options: -e= -l=
  forms:
    - effect: run-code
      when: -e
      reason: AppleScript runs shell commands and drives other applications
      examples: [osascript -e 'do shell script "COMMAND"']
      not: [osascript notify.scpt]

expect:
  options: -c= -v
  forms:
    - effect: run-code
      when: -c
      reason: -c runs any Tcl code
      examples: [expect -c 'exec COMMAND']
      not: [expect -v]

java:
  syntax: single-dash options-first
  options: -jar -cp|-classpath|--class-path= -p|--module-path= -m|--module= -version -help
  forms:
    - effect: run-project-code
      when: [$1, -m]
      reason: it runs a class, a source file or an archive
      examples: [java -jar target/app.jar]
      not: [java -version]
    - effect: run-code
      when: $1=/tmp/*
      unless: -version
      evident: true
      reason: it runs any source file or archive
      examples: [java /tmp/Main.java]
      not: [java -jar target/app.jar]

# Modules of Python's standard library, for `python -m`.
venv|virtualenv:
  options: -p|--python= --prompt= --clear
  otherwise: harmless
  forms:
    - effect: recursive-delete
      when: --clear
      minor: true
      reason: --clear empties the folder first
      examples: [venv --clear src]
      not: [venv .venv]
    - effect: run-project-code
      when: -p=*/*
      reason: it runs the interpreter that --python names
      examples: [venv -p tools/python .venv]
      not: [venv .venv]
    - {writes: $*, recursive: true, minor: true, examples: [venv FILE]}

json.tool:
  options: --indent=
  otherwise: harmless
  forms:
    - {reads: $1, minor: true, examples: [json.tool FILE]}
    - {writes: $2, minor: true, examples: [json.tool package.json FILE]}

py_compile, compileall:
  otherwise: harmless
  forms:
    - {reads: $*, minor: true, examples: [py_compile FILE]}

http.server:
  options: -d|--directory= -b|--bind=
  forms:
    - {reads: [., -d], recursive: true, minor: true, examples: [http.server -d FILE]}
