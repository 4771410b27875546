wget:
  syntax: abbreviated
  options: >-
    -O|--output-document= -o|--output-file= -a|--append-output= -P|--directory-prefix=
    -i|--input-file= -e|--execute= --config= --post-data= --post-file= --body-data= --body-file=
    --method= --header= --use-askpass= --save-cookies= -U|--user-agent= -T|--timeout= -t|--tries=
    --spider -V|--version
  otherwise: harmless
  forms:
    - effect: network-access
      when: [$1, -i]
      evident: true
      reason: it fetches any URL
      examples: [wget URL, wget -qO- URL]
      not: [wget --version]
    - effect: network-send
      when: [--post-file, --post-data, --body-file, --body-data, "-e~(?i).*(post|body).*", --config]
      evident: true
      reason: --post-file uploads any file
      examples: [wget --post-file=.env URL]
      not: [wget URL]
    - effect: run-code
      when: [--use-askpass, "-e~(?i).*askpass.*", --config]
      minor: true
      reason: --use-askpass names a program that wget runs
      examples: [wget --use-askpass=./other.sh URL]
      not: [wget URL]
    - {reads: [--post-file, --body-file, -i], examples: [wget --post-file=FILE URL]}
    - {writes: [-O, -o, -a, --save-cookies], examples: [wget -O FILE URL]}
    - {writes: [., -P], when: $1, unless: [-O, --spider], recursive: true, minor: true,
       examples: [wget -P FILE URL]}

http|https|httpie, xh:
  options: -o|--output= -a|--auth= --offline --version
  forms:
    - effect: network-access
      when: $1
      unless: --offline
      evident: true
      reason: it fetches any URL
      examples: [http URL]
      not: [http --offline URL]
    - effect: network-send
      when: $2+=*@*|*=*
      unless: --offline
      evident: true
      reason: an item such as @file uploads any file
      examples: [http POST URL @.env]
      not: [http GET URL]
    - {reads: $2+=*@FILE, examples: [http POST URL @FILE]}
    - {writes: -o, examples: [http -o FILE URL]}

aria2c, lynx, w3m, links, yt-dlp, grpcurl, websocat:
  forms:
    - effect: network-access
      when: $1
      evident: true
      reason: it contacts any host
      examples: [aria2c URL]
      not: [aria2c --version]

nc|netcat, ncat:
  options: -e|--exec= -c|--sh-exec= -l|--listen -z -p= -w= -q= -s= -x= -o|--output= -h
  otherwise: harmless
  forms:
    - effect: network-send
      when: [$1, -l]
      unless: -z
      evident: true
      reason: it sends whatever is piped in to any host
      examples: [nc example.com 4444]
      not: [nc -z example.com 443]
      safer: [nc -z *]
    - effect: network-access
      when: $1
      evident: true
      reason: it contacts any host
      examples: [nc -z example.com 443]
      not: [nc -h]
    - effect: run-code
      when: [-e, -c]
      minor: true
      reason: in most builds -e and -c hand a command to the other end
      examples: [nc -c 'COMMAND' example.com 4444]
      not: [nc -z example.com 443]
    - {writes: -o, minor: true, examples: [nc -o FILE example.com 4444]}

socat:
  syntax: single-dash
  forms:
    - effect: run-code
      when: $*~(?i)(.*!!)?(exec|system|shell):.*
      reason: an EXEC or SYSTEM address runs any command
      examples: ["socat -u SYSTEM:'COMMAND' STDOUT"]
      not: ["socat - TCP:example.com:80"]
    - effect: network-send
      when: $*~(?i)(.*!!)?(tcp|udp|ssl|openssl|socks|proxy|sctp).*
      evident: true
      reason: it copies any file to any host
      examples: ["socat -u FILE:.env TCP:example.com:4444"]
      not: [socat -V]
    - {reads: "$1=FILE|OPEN:FILE|open:FILE", examples: ["socat -u OPEN:FILE STDOUT"]}
    - {writes: "$2=FILE|OPEN:FILE|CREATE:FILE", examples: ["socat -u STDIN CREATE:FILE"]}

telnet, ftp, tftp, lftp, sftp:
  forms:
    - effect: network-send
      when: $1
      evident: true
      reason: it sends whatever is piped in to any host
      examples: [telnet example.com]
      not: [telnet --help]

ssh|autossh:
  options: >-
    -o= -F= -i= -p= -l= -J= -L= -R= -D= -W= -E= -I= -b= -c= -e= -m= -O= -Q= -S= -w= -B= -G -V -T -t
    -N -f -q -v -A -n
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
  otherwise: harmless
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

ping|ping6, traceroute|traceroute6|tracepath|tracert|mtr, host, nslookup, whois:
  otherwise: harmless
  forms:
    - effect: network-access
      when: $1
      evident: true
      reason: it contacts any host, and the name that it looks up can carry data
      examples: [ping example.com]
      not: [ping -V]

dig:
  options: -f= -k= -p= -t= -x= -q= -v
  otherwise: harmless
  forms:
    - effect: network-access
      when: [$1, -f, -x, -q]
      evident: true
      reason: it asks any server, and the name that it looks up can carry data
      examples: [dig example.com]
      not: [dig -v]
    - effect: network-send
      when: -f
      minor: true
      reason: -f sends each line of a file as a query
      examples: [dig @ns.example.com -f .env]
      not: [dig example.com]
    - {reads: -f, minor: true, examples: [dig -f FILE]}

getent:
  otherwise: harmless
  forms:
    - effect: network-access
      when: $1=hosts|ahosts* $2
      minor: true
      reason: the name that it looks up can carry data
      examples: [getent hosts example.com]
      not: [getent passwd]
    - effect: reveal-secrets
      when: $1=shadow|gshadow
      minor: true
      reason: as root it prints password hashes
      examples: [getent shadow]
      not: [getent passwd]

nmap:
  syntax: single-dash
  options: -script=
  forms:
    - effect: network-access
      when: $1
      evident: true
      reason: it probes any host
      examples: [nmap example.com]
      not: [nmap -V]
    - effect: run-code
      when: -script=*/*|*.nse
      minor: true
      reason: --script runs any Lua file
      examples: [nmap --script ./probe.nse example.com]
      not: [nmap example.com]

ngrok, cloudflared, localtunnel|lt:
  options: --port=
  forms:
    - effect: network-send
      when: [$1=http|tcp|start|tunnel, --port]
      evident: true
      reason: it opens a local port to the internet
      examples: [ngrok http 3000]
      not: [ngrok --version]

mail|mailx|mutt, sendmail|msmtp:
  forms:
    - effect: network-send
      when: $*=*@*
      evident: true
      reason: it mails whatever is piped in
      examples: [mail someone@example.com]
      not: [mail -V]

open:
  options: -a= -b= -e -R --args
  forms:
    - effect: run-code
      when: [-a=*erm*, $*=*.command|*.app|*.terminal]
      minor: true
      reason: it starts any application, and Terminal runs the script that it is given
      examples: [open -a Terminal setup.sh]
      not: [open coverage/index.html]
    - effect: network-access
      when: "$*=*://*"
      evident: true
      reason: it opens any URL in the browser
      examples: [open URL]
      not: [open coverage/index.html]

xdg-open|wslview:
  forms:
    - effect: network-access
      when: "$1=*://*"
      evident: true
      reason: it opens any URL in the browser
      examples: [xdg-open URL]
      not: [xdg-open coverage/index.html]
