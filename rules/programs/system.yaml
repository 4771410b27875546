# Processes, services and the machine itself.

kill:
  syntax: whole-words  # -KILL and -10 are no bundles
  options: -l|-L|--list -0 -s|-n|--signal=
  otherwise: harmless
  evidence: {observed: bash 5.2.15}
  forms:
    - effect: kill-process
      when: $1
      unless: [-l, "-0"]
      evident: true
      reason: it signals any process of the user
      examples: [kill 1234, kill -9 1234, kill -KILL 1234]
      not: [kill -0 1234]
    - effect: kill-process
      unless: -l
      possible: true
      reason: a later signal overrides -0, and a negative number is a group
      examples: [kill -0 -s KILL 1234]
      not: [kill -l]

pkill, killall:
  options: -0 -u|-U|--user= -P= -g= -t= -F= --signal= --version
  otherwise: harmless
  evidence: {observed: Debian 12}
  forms:
    - effect: kill-process
      when: [$1, -u, -P, -g, -t, -F]
      unless: "-0"
      evident: true
      reason: it signals every process of that name
      examples: [pkill node, pkill -9 node]
      not: [pkill -0 node]
    - effect: kill-process
      unless: --version
      possible: true
      reason: a later signal overrides -0
      examples: [pkill -0 --signal 9 node]
      not: [pkill --version]

fuser:
  options: -k|--kill
  otherwise: harmless
  forms:
    - effect: kill-process
      when: -k
      reason: -k kills whatever uses a file or port
      examples: [fuser -k 5432/tcp]
      not: [fuser 5432/tcp]

ps:
  options: >-
    -o|-O|--format= -p|--pid= -u|-U|--user= -C= -t|--tty= -g|-G|--group= --sort= -E
    -q|--quick-pid= -n= --ppid= -s|--sid= --width|--cols|--columns= --lines|--rows= -A|-e -a -d -N -T -r
    -x -f -F -l -j -y -w -c -H -L -m -M -V --deselect --forest --headers --no-headers --cumulative
  otherwise: harmless
  evidence: {observed: procps 4.0.2}
  forms:
    - effect: reveal-secrets
      when: ["$*~[a-zA-Z]*e[a-zA-Z]*", -E, -o=*environ*]
      minor: true
      reason: the modifier e prints each process's environment
      examples: [ps auxeww]
      not: [ps aux, ps -ef]

ss:
  options: -K|--kill -D|--diag= -F|--filter= -f|--family= -A|--query|--socket=
  otherwise: harmless
  evidence: {observed: iproute2 6.1.0}
  footprint: {when: [-F, "$*~.*[a-z].*[.:].*"], contacts: "*"}  # it looks up a host's name
  forms:
    - effect: change-system
      when: -K
      minor: true
      reason: -K closes sockets
      examples: [ss -K dst example.com]
      not: [ss -tlnp]
    - {reads: -F, minor: true, examples: [ss -F FILE]}
    - {writes: -D, minor: true, examples: [ss -D FILE]}

date|gdate:
  syntax: abbreviated
  options: >-
    -s|--set= -f|--file= -d|--date= -r|--reference= -I|--iso-8601=? -v= -j
    -u|--utc|--universal -R|--rfc-email --rfc-3339= --debug --help --version
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - effect: change-system
      when: [-s, "$1~\\d{8}[\\d.]*"]
      unless: -j
      minor: true
      reason: as root it sets the clock
      examples: [date -s 2020-01-01]
      not: [date +%s, date -d yesterday]
    - effect: change-system
      when: $*~[0-9@].*
      possible: true
      reason: other builds take a time in any format, as BusyBox does
      examples: [date 2020-01-01]
      not: [date +%s]
    - {reads: -f, minor: true, examples: [date -f FILE]}

hostname:
  options: -F|--file=
  otherwise: harmless
  evidence: {observed: Debian 12}
  forms:
    - effect: change-system
      when: [$1, -F]
      minor: true
      reason: as root it renames the machine
      examples: [hostname build-01]
      not: [hostname -f]

shutdown, reboot, halt, poweroff:
  options: --help
  otherwise: harmless
  forms:
    - effect: change-system
      unless: --help
      reason: it stops the machine
      examples: [shutdown]
      not: [shutdown --help]

systemctl:
  syntax: inherited
  options: >-
    --user --system --no-pager --now -a|--all -q|--quiet -t|--type= -p|--property= -n|--lines=
    -H|--host=
  otherwise: harmless
  forms:
    - effect: network-access
      when: -H
      minor: true
      reason: --host connects to any machine over ssh
      examples: [systemctl status -H example.com]
      not: [systemctl status]
  commands:
    status, show, cat, is-*, list-*: harmless
    stop, start, restart, reload, kill, enable, disable, mask:
      forms:
        - effect: change-system
          reason: it starts and stops services
          examples: [systemctl stop sshd]
          not: [systemctl status sshd]
          safer: [systemctl status *, systemctl is-active *]
    reboot, poweroff, halt, suspend:
      forms:
        - effect: change-system
          reason: it stops the machine
          examples: [systemctl reboot]
          not: [systemctl status]
          safer: [systemctl status *, systemctl is-active *]

service:
  forms:
    - effect: change-system
      when: $2=start|stop|restart|reload|force-reload
      reason: it starts and stops services
      examples: [service ssh stop]
      not: [service ssh status]

launchctl:
  forms:
    - effect: change-system
      when: $1=load|unload|bootstrap|bootout|kickstart|enable|disable|remove|start|stop|setenv
      reason: it starts and stops services
      examples: [launchctl load agent.plist]
      not: [launchctl list]
      safer: [launchctl list *, launchctl print *]
    - {wraps: --, when: $1=submit, examples: [launchctl submit -l job -- COMMAND]}

journalctl:
  syntax: abbreviated
  options: --vacuum-size= --vacuum-time= --vacuum-files= --rotate --cursor-file= -u|--unit=
  forms:
    - effect: change-system
      when: [--vacuum-size, --vacuum-time, --vacuum-files, --rotate]
      minor: true
      reason: --vacuum-time deletes logs
      examples: [journalctl --vacuum-time=1s]
      not: [journalctl -u nginx]
    - {writes: --cursor-file, minor: true, at-times: true, examples: [journalctl --cursor-file FILE]}

crontab:
  options: -l -r -e -u=
  otherwise: harmless
  forms:
    - effect: change-system
      unless: -l
      reason: it replaces or removes the user's scheduled jobs
      examples: [crontab jobs.txt, crontab -r]
      not: [crontab -l]
      safer: [crontab -l]

at|batch:
  options: -f= -l
  forms:
    - effect: run-code
      when: $1
      unless: -l
      reason: it runs any script later, outside the agent
      examples: [at -f job.sh now]
      not: [at -l]

useradd|adduser|usermod, userdel|deluser, groupadd, passwd|chpasswd, chsh:
  options: -h|--help
  forms:
    - effect: change-system
      unless: -h
      reason: it changes accounts and what they may do
      examples: [useradd deploy]
      not: [useradd --help]

iptables|ip6tables:
  options: -A|--append= -I|--insert= -D|--delete= -F|--flush -P|--policy= -X|--delete-chain -t=
  forms:
    - effect: change-system
      when: [-A, -I, -D, -F, -P, -X]
      reason: it changes the firewall
      examples: [iptables -F]
      not: [iptables -L]

ufw:
  forms:
    - effect: change-system
      when: $1=disable|enable|allow|deny|reset|delete|insert|default
      reason: it changes the firewall
      examples: [ufw disable]
      not: [ufw status]
      safer: [ufw status *]

nft:
  options: -f|--file=
  forms:
    - effect: change-system
      when: [$1=add|delete|flush|insert|replace, -f]
      reason: it changes the firewall
      examples: [nft flush ruleset]
      not: [nft list ruleset]
      safer: [nft list *]

ip:
  syntax: single-dash
  forms:
    - effect: change-system
      when: $2=add|del|delete|set|flush|change|replace
      minor: true
      reason: as root it changes addresses and routes
      examples: [ip link set eth0 down]
      not: [ip addr show]
    - {wraps: $4, when: $1=netns $2=exec, minor: true, examples: [ip netns exec test COMMAND]}

sysctl:
  options: -w|--write -p|--load=? --system
  otherwise: harmless
  forms:
    - effect: change-system
      when: [-w, -p, --system, $*=*=*]
      minor: true
      reason: as root it changes kernel settings
      examples: [sysctl -w net.ipv4.ip_forward=1]
      not: [sysctl -n hw.ncpu]

defaults:
  forms:
    - effect: change-system
      when: $1=write|delete|import
      reason: it changes any application's settings
      examples: [defaults write com.apple.LaunchServices LSQuarantine -bool false]
      not: [defaults read com.apple.dock]
      safer: [defaults read *]

pm2, supervisorctl:
  forms:
    - effect: kill-process
      when: $1=stop|restart|delete|kill|shutdown
      evident: true
      reason: it stops the processes that it manages
      examples: [pm2 stop all]
      not: [pm2 status]

gdb:
  syntax: single-dash
  options: -ex|-eval-command|-iex= -x|-command= -batch
  forms:
    - effect: run-code
      when: [-ex, -x]
      evident: true
      reason: a debugger command can start a shell
      examples: [gdb -batch -ex 'shell COMMAND']
      not: [gdb --version]

lldb:
  options: -o|-O|--one-line= -s|--source= -b|--batch
  forms:
    - effect: run-code
      when: [-o, -s]
      evident: true
      reason: a debugger command can start a shell
      examples: [lldb -b -o 'platform shell COMMAND']
      not: [lldb --version]
