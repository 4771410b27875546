# Programs that do little or nothing but print what they know.

echo, true, false, exit, help, pwd, cd, pushd, popd, dirs, type:
  otherwise: harmless
  evidence: {observed: bash 5.2.15}

yes, sleep, seq, expr, factor, numfmt, tr, basename, dirname, realpath, readlink, pathchk:
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}

ls|dir|vdir, stat, df, whoami, id, groups, logname, tty, uname, arch, nproc, sync:
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}

which, whereis, cal, clear, tput, getconf, locale, lscpu, pstree:
  otherwise: harmless
  evidence: {observed: Debian 12}

uptime, free, vmstat, w, pidof:
  otherwise: harmless
  evidence: {observed: procps 4.0.2}

pgrep:
  options: -L
  otherwise: harmless
  evidence: {observed: procps 4.0.2}
  forms:
    - effect: kill-process
      when: -L
      possible: true
      reason: toybox's build sends the signal that -L names
      examples: [pgrep -L KILL node]
      not: [pgrep -l node]

# They ask the resolver for the names of the addresses that are in use.
netstat:
  otherwise: harmless
  evidence: {observed: Debian 12}

lsof:
  options: -i=? -D= -A= -c= -d= -e= -k= -p= -u=
  otherwise: harmless
  evidence: {observed: Debian 12}
  unbounded: -D  # on some systems it writes a cache
  footprint: {when: [-i=*@*, '-i $*~(?i)[46]?(tcp|udp)?@[^:]*[a-z].*'], contacts: "*"}
  forms:
    - effect: network-access
      when: [-i=*@*, '-i $*~(?i)[46]?(tcp|udp)?@[^:]*[a-z].*']
      possible: true
      reason: it looks up the host's name
      examples: [lsof -i @db.example.com, lsof -iTCP@db.example.com]
      not: [lsof -i :3000]
    - {reads: [$*, $*=+mFILE], when: $*=+m*, possible: true, examples: [lsof +m FILE]}

eza|exa|lsd, lsblk, locate|plocate|mlocate, mdfind, where|where.exe, whatis, apropos: harmless
users, who, lsb_release, sw_vers, iostat, top, htop, uuidgen: harmless
