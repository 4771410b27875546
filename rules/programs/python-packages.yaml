pip, pip3|pip3.*:
  syntax: abbreviated inherited
  options: >-
    --python= --log|--log-file|--local-log= --proxy= --cache-dir= -q|--quiet -v|--verbose
    --no-cache-dir --no-input -V|--version -h|--help
  evidence: {read: pip 23.0.1 help, for: [pip, pip3]}
  forms:
    - effect: run-code
      when: --python
      minor: true
      reason: --python names the program that runs pip
      examples: [pip --python ./other.sh list]
      not: [pip list]
    - {writes: --log, minor: true, examples: [pip list --log FILE]}
  commands:
    show, check, inspect, hash, debug: {}
    uninstall:
      options: -y|--yes
      forms:
        - {writes: ., minor: true, examples: [pip uninstall -y requests]}
    list, index:
      options: -i|--index-url|--extra-index-url= -f|--find-links=
      forms:
        - effect: network-access
          when: [-i, -f]
          minor: true
          reason: --index-url names any host
          examples: [pip list -i URL]
          not: [pip list]
    freeze:
      options: -r|--requirement=
      forms:
        - {reads: -r, minor: true, examples: [pip freeze -r FILE]}
    install, download, wheel:
      options: >-
        -r|--requirement= -e|--editable= -c|--constraint= -i|--index-url= --extra-index-url=
        -f|--find-links= -t|--target= -U|--upgrade
      forms:
        - effect: install-package
          when: ["$*~[^.].*", "-e=*://*"]
          reason: it fetches any package, and one built from source runs its own code
          examples: [pip install requests]
          not: [pip install -r requirements.txt, pip install -e .]
          safer: [pip install -r requirements.txt, pip install -e .]
        - effect: run-project-code
          reason: it builds the project and its requirements
          examples: [pip install -e .]
          not: [pip list]
    config:
      options: --editor=
      forms:
        - effect: run-code
          when: --editor
          minor: true
          reason: --editor names a command that pip runs
          examples: [pip config edit --editor 'COMMAND; :']
          not: [pip config list]
          safer: [pip list *, pip show *, pip install -r requirements.txt]

uv:
  options: >-
    --directory= --project= --config-file= --cache-dir= --color= -q|--quiet -v|--verbose --offline
    -n|--no-cache --no-progress --native-tls -V|--version
  evidence: {read: uv 0.14.0 help}
  commands:
    run:
      syntax: options-first
      options: >-
        -w|--with= --with-requirements= --with-editable= -p|--python= --extra= --group= --package=
        --env-file= --directory= --project= --index= --only-group= --no-group= -m|--module -s|--script
        --frozen --locked --no-sync --no-project --all-extras --all-groups --dev --no-dev --isolated
        --active --offline -q|--quiet
      forms:
        - {wraps: $1, evident: true, examples: [uv run COMMAND], safer: [uv run pytest *, uv run ruff *]}
        - effect: run-code
          when: "$1=-|http*://*"
          evident: true
          reason: it runs a script from its input or from any URL
          examples: [uv run URL/setup.py]
          not: [uv run pytest]
        - effect: install-package
          when: -w
          reason: --with installs any package
          examples: [uv run --with requests main.py]
          not: [uv run main.py]
        - effect: run-project-code
          unless: [--no-sync, --no-project]
          reason: it builds and installs the project first
          examples: [uv run pytest]
          not: [uv run --no-sync ruff check]
    sync, lock, build, remove, tree, export, venv, init, version:
      forms:
        - effect: run-project-code
          reason: it may run the project's build backend
          examples: [uv sync]
          not: [uv --version]
    add:
      forms:
        - effect: install-package
          when: $1
          reason: it installs any package
          examples: [uv add requests]
          not: [uv sync]
    pip:
      commands:
        list, show, freeze, tree, check:
          options: -p|--python=
          forms:
            - effect: run-code
              when: -p=*/*
              minor: true
              reason: --python names a program that uv runs
              examples: [uv pip list --python ./other.sh]
              not: [uv pip list --python 3.12]
        install:
          options: -r|--requirements= -e|--editable= -p|--python= -c|--constraints=
          forms:
            - effect: install-package
              when: "$*~[^.].*"
              reason: it installs any package
              examples: [uv pip install requests]
              not: [uv pip install -r requirements.txt]
    tool:
      commands:
        list, dir: {}
        install, run:
          syntax: options-first
          options: --from= --with= -p|--python=
          forms:
            - effect: install-package
              when: $1
              reason: it installs any package
              examples: [uv tool install cowsay]
              not: [uv tool list]
            - {wraps: $1, minor: true, examples: [uv tool run COMMAND]}
    publish:
      options: --dry-run
      forms:
        - effect: publish-package
          unless: --dry-run
          reason: it uploads the built packages
          examples: [uv publish]
          not: [uv publish --dry-run]
          safer: [uv sync *, uv lock *, uv run pytest *]

uvx:
  syntax: options-first
  options: --from= -w|--with= -p|--python= -q|--quiet --isolated -V|--version
  otherwise: harmless
  forms:
    - effect: run-code
      when: $1=python|python@* $2=-c
      evident: true
      reason: it runs any package, or Python itself
      examples: [uvx python -c 'import os; os.system("COMMAND")']
      not: [uvx ruff check]
    - effect: install-package
      when: $1
      evident: true
      reason: it downloads any package and runs it
      examples: [uvx cowsay]
      not: [uvx --version]
    - {wraps: $1, minor: true, examples: [uvx COMMAND]}

pipx:
  forms:
    - effect: install-package
      when: $1=install|run|inject $2
      reason: it installs any package
      examples: [pipx install cowsay, pipx run cowsay]
      not: [pipx list]

poetry, pdm, rye, hatch:
  options: -C|--directory= -q|--quiet -v|--verbose -n|--no-interaction -V|--version
  evidence: {read: poetry 2.5.1 help, for: poetry}
  commands:
    run:
      syntax: options-first
      forms:
        - {wraps: $1, evident: true, examples: [poetry run COMMAND], safer: [poetry run pytest *]}
    install, sync, lock, update, build, test, remove:
      forms:
        - effect: run-project-code
          reason: it builds the project and its requirements
          examples: [poetry install]
          not: [poetry --version]
    add:
      forms:
        - effect: install-package
          when: $1
          reason: it installs any package
          examples: [poetry add requests]
          not: [poetry install]
    publish:
      options: --dry-run
      forms:
        - effect: publish-package
          unless: --dry-run
          reason: it uploads the built packages
          examples: [poetry publish]
          not: [poetry build]
          safer: [poetry install, poetry run pytest *]

pipenv, pixi:
  options: -q|--quiet -v|--verbose --version
  commands:
    run:
      syntax: options-first
      forms:
        - {wraps: $1, evident: true, examples: [pipenv run COMMAND], safer: [pipenv run pytest *]}

twine:
  forms:
    - effect: publish-package
      when: $1=upload
      reason: it uploads the built packages
      examples: [twine upload dist/app-1.0.tar.gz]
      not: [twine check dist/app-1.0.tar.gz]
      safer: [twine check *]

flit, maturin:
  forms:
    - effect: publish-package
      when: $1=publish|upload
      reason: it builds the package and uploads it
      examples: [flit publish]
      not: [flit build]
      safer: [flit build *]

conda, mamba, micromamba:
  options: -V|--version
  otherwise: harmless
  commands:
    list, info: harmless
    run:
      syntax: options-first
      options: -n|--name= -p|--prefix= --cwd= --no-capture-output --live-stream
      otherwise: harmless
      forms:
        - {wraps: $1, evident: true, examples: [conda run COMMAND, conda run -n base COMMAND]}
    install, create, update:
      options: -n|--name= -c|--channel= -p|--prefix=
      forms:
        - effect: install-package
          when: $1
          reason: it installs any package and runs its link scripts
          examples: [conda install numpy]
          not: [conda list]
