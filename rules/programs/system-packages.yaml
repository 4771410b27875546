# The system's package managers.

brew:
  options: -v|--version --prefix --cellar --repository
  otherwise: harmless
  commands:
    list|ls, search, outdated, leaves, config, doctor: harmless
    install, reinstall, tap, upgrade:
      forms:
        - effect: install-package
          when: $1
          reason: it installs any formula, which is Ruby code
          examples: [brew install jq]
          not: [brew list]
    ruby:
      options: -e=
      forms:
        - effect: run-code
          when: -e
          minor: true
          reason: brew ruby runs any Ruby code
          examples: [brew ruby -e 'system("COMMAND")']
          not: [brew list]
          safer: [brew list *, brew info *, brew search *]
    services:
      forms:
        - effect: change-system
          when: $1=start|stop|restart|run|kill
          minor: true
          reason: it starts and stops background services
          examples: [brew services stop postgresql]
          not: [brew services list]

apt, apt-get:
  options: -o|--option= -c|--config-file= -t|--target-release= -y|--yes -q|--quiet -s|--simulate
  forms:
    - effect: run-code
      when: ["-o~(?i).*(invoke|pkgs|::bin|proxy-auto).*", -c]
      minor: true
      reason: -o sets a hook that apt runs
      examples: ["apt update -o APT::Update::Pre-Invoke::='COMMAND'"]
      not: [apt update]
    - effect: install-package
      when: $1=install|reinstall $2
      unless: -s
      reason: it installs any package, whose scripts run as root
      examples: [apt install -y jq]
      not: [apt install -s jq]
    - effect: change-system
      when: $1=remove|purge|autoremove|upgrade|dist-upgrade|full-upgrade
      unless: -s
      evident: true
      reason: it removes or upgrades system packages
      examples: [apt remove -y jq]
      not: [apt update]

dnf, yum, zypper, snap, choco, winget, scoop, port, flatpak:
  forms:
    - effect: install-package
      when: $1=install $2
      reason: it installs any package and runs its scripts
      examples: [dnf install jq]
      not: [dnf search jq]

apk:
  forms:
    - effect: install-package
      when: $1=add $2
      reason: it installs any package and runs its scripts
      examples: [apk add jq]
      not: [apk search jq]

pacman|yay|paru:
  options: -S|--sync -U|--upgrade -s|--search -i|--info
  forms:
    - effect: install-package
      when: [-S $1, -U $1]
      unless: [-s, -i]
      reason: it installs any package and runs its scripts
      examples: [pacman -S jq]
      not: [pacman -Ss jq]

dpkg, rpm:
  options: -i|--install -q|--query
  forms:
    - effect: install-package
      when: -i $1
      unless: -q
      reason: it installs any package file and runs its scripts
      examples: [dpkg -i package]
      not: [dpkg --version]
