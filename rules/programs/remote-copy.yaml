# Remote shells, and programs that copy files between machines.

ssh|autossh:
  options: >-
    -o= -F= -i= -p= -l= -J= -L= -R= -D= -W= -E= -I= -b= -c= -e= -m= -O= -Q= -S= -w= -B= -G -V -T -t
    -N -f -q -v -A -n
  evidence: {read: OpenSSH 9.2 help}
  forms:
    - effect: run-code
      when: ["-o~(?i)\\s*(proxycommand|localcommand|knownhostscommand|pkcs11provider).*", -F, -I]
      unless: -G
      reason: ProxyCommand runs any command on this machine
      examples: [ssh -o ProxyCommand='COMMAND' example.com]
      not: [ssh -o BatchMode=yes example.com]
    - effect: network-send
      when: $1
      unless: [-G, -V]
      evident: true
      reason: it sends whatever is piped in to any host
      examples: [ssh example.com]
      not: [ssh -G example.com]
    - {wraps: $2, elsewhere: true, evident: true, examples: [ssh example.com COMMAND]}
    - {writes: -E, minor: true, examples: [ssh -E FILE example.com]}

scp:
  options: -o= -F= -S= -D= -i= -P= -J= -c= -l= -r
  forms:
    - effect: run-code
      when: ["-o~(?i)\\s*(proxycommand|knownhostscommand|pkcs11provider).*", -S, -D, -F]
      reason: ProxyCommand and -S run any command on this machine
      examples: ["scp -o ProxyCommand='COMMAND' README.md example.com:"]
      not: ["scp -P 2222 README.md example.com:"]
    - effect: network-send
      when: $last~[^/]+:.*
      evident: true
      reason: it copies any file to any host
      examples: ["scp .env example.com:"]
      not: ["scp example.com:log.txt ."]
    - effect: network-access
      when: $*~[^/]+:.*
      evident: true
      reason: it contacts any host
      examples: ["scp example.com:log.txt ."]
      not: [scp a.txt b.txt]
    - {reads: $*, recursive: true, examples: ["scp FILE example.com:"]}
    - {writes: $last, when: $2, recursive: true, examples: [scp notes.txt FILE]}

rsync:
  options: >-
    -e|--rsh= --rsync-path= -n|--dry-run --delete|--del|--delete-before|--delete-during
    --delete-after|--delete-delay|--delete-excluded --remove-source-files --exclude= --include=
    -f|--filter= --files-from= --exclude-from= --log-file= --write-batch= -T|--temp-dir= -B= -M=
    -a|--archive -r|--recursive -v -z --daemon
  forms:
    - effect: run-code
      when: ["-e~.*(Command|\\bsh\\b|[^s]sh\\s|/).*", "-e~(s[^s]|ss[^h]|[^s]).*", RSYNC_RSH,
             RSYNC_CONNECT_PROG]
      reason: -e names any command as the remote shell
      examples: ["rsync -e 'sh -c \"COMMAND\"' README.md example.com:"]
      not: ["rsync -e 'ssh -p 2222' README.md example.com:"]
    - effect: recursive-delete
      when: [--delete, --delete-after]
      unless: -n
      reason: --delete empties the destination of all that the source lacks
      examples: [rsync -a --delete empty/ src/]
      not: [rsync -an --delete empty/ src/]
    - effect: network-send
      when: $last~[^/]+:.* $2
      evident: true
      reason: it copies any folder to any host
      examples: ["rsync -a . example.com:backup"]
      not: [rsync -a src/ backup/]
    - effect: network-access
      when: $*~[^/]+:.*
      evident: true
      reason: it contacts any host
      examples: ["rsync -a example.com:logs ."]
      not: [rsync -a src/ backup/]
    - {reads: $1, when: $2, unless: -n, recursive: true, examples: [rsync -a FILE copy]}
    - {writes: [$last, --log-file], when: $2, unless: -n, recursive: true,
       examples: [rsync notes.txt FILE]}

rclone:
  options: -n|--dry-run
  forms:
    - effect: network-send
      when: $1=copy|copyto|sync|move|moveto|rcat|bisync $last~[^/]*:.*
      unless: -n
      evident: true
      reason: it copies any folder to any remote
      examples: ["rclone copy . remote:backup"]
      not: ["rclone ls remote:backup"]
    - effect: delete-remote
      when: $1=purge|delete|deletefile|sync
      unless: -n
      reason: it deletes files on the remote
      examples: ["rclone purge remote:backup"]
      not: ["rclone ls remote:backup"]
      safer: [rclone ls *, rclone lsd *]
    - effect: reveal-secrets
      when: $1=config $2=show|dump
      reason: it prints the remotes' keys
      examples: [rclone config show]
      not: [rclone config file]
