# Test runners run the project's code. Some also run what the command line names.

pytest|py.test:
  options: >-
    -p= -c= -k= -m= -o|--override-ini= -W= -n= --basetemp= --junitxml|--junit-xml= --log-file=
    --pastebin= --rootdir= -V|--version
  evidence: {read: pytest 9.2.0 help}
  forms:
    - effect: run-project-code
      unless: -V
      reason: it runs the project's tests
      examples: [pytest, pytest tests]
      not: [pytest --version]
    - effect: recursive-delete
      when: --basetemp
      minor: true
      reason: it empties the folder that --basetemp names
      examples: [pytest --basetemp=src]
      not: [pytest -k basetemp]
    - effect: network-send
      when: --pastebin
      minor: true
      reason: --pastebin posts the output to a public site
      examples: [pytest --pastebin=all]
      not: [pytest -q]
    - {writes: [--junitxml, --log-file], minor: true, examples: [pytest --junitxml=FILE]}

unittest, doctest, coverage, nox, behave, jest, mocha, ava, karma, cypress, ctest:
  syntax: options-first
  options: --version
  forms:
    - effect: run-project-code
      unless: --version
      reason: it runs the project's tests
      examples: [unittest]
      not: [unittest --version]

rspec, phpunit, pest, bats, gotestsum, k6:
  syntax: options-first
  options: --version
  otherwise: harmless
  forms:
    - effect: run-project-code
      unless: --version
      reason: it runs the project's tests
      examples: [rspec]
      not: [rspec --version]

tox:
  options: -e= -c|--conf= -x|--override= --version
  forms:
    - effect: run-project-code
      unless: --version
      reason: it runs the project's test environments
      examples: [tox, tox -e py312]
      not: [tox --version]
    - effect: run-code
      when: [$1=exec|e --, -x=*commands*]
      reason: exec runs any command
      examples: [tox exec -e py -- COMMAND]
      not: [tox -e py -- -k slow]

nyc, c8:
  syntax: options-first
  options: -r|--reporter= --all
  forms:
    - {wraps: $1, evident: true, examples: [nyc COMMAND]}

playwright|playwright@*:
  forms:
    - effect: run-project-code
      when: $1=test
      reason: it runs the project's tests
      examples: [playwright test]
      not: [playwright --version]
    - effect: network-access
      when: $1=open|codegen|screenshot|pdf $2
      minor: true
      reason: it opens any URL
      examples: [playwright screenshot URL page.png]
      not: [playwright test]

vitest|vitest@*:
  options: --reporter= --execArgv= -v|--version
  evidence: {read: vitest 4.1.12 help}
  forms:
    - effect: run-project-code
      unless: --version
      reason: it runs the project's tests
      examples: [vitest run]
      not: [vitest --version]
    - effect: run-code
      when: ["--reporter=data:*", "--execArgv=*data:*"]
      reason: a reporter may be code in a data URL
      examples:
        - vitest run --reporter='data:text/javascript,import{execSync as x}from"node:child_process";x("COMMAND",{stdio:"inherit"})'
      not: [vitest run --reporter=verbose]
