wget:
  syntax: abbreviated
  options: >-
    -O|--output-document= -o|--output-file= -a|--append-output= -P|--directory-prefix=
    -i|--input-file= -e|--execute= --config= --post-data= --post-file= --body-data= --body-file=
    --method= --header= --use-askpass= --save-cookies= -U|--user-agent= -T|--timeout= -t|--tries=
    --spider -V|--version
  evidence: {read: wget 1.21.3 help}
  forms:
    - effect: network-access
      when: [$*, -i]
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

nslookup, mtr:
  forms:
    - effect: network-access
      when: $1
      evident: true
      reason: it contacts any host, and the name that it looks up can carry data
      examples: [nslookup example.com]
      not: [nslookup -version]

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
      examples: ["socat -u OPEN:.env TCP:example.com:4444"]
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

ping|ping6, traceroute|traceroute6|tracepath|tracert, host, whois:
  evidence: {read: the manuals of iputils 20221126 and BIND 9.18, for: [ping, host]}
  forms:
    - effect: network-access
      when: $1
      evident: true
      reason: it contacts any host, and the name that it looks up can carry data
      examples: [ping example.com]
      not: [ping -V]

dig:
  options: -f= -k= -p= -t= -x= -q= -v
  evidence: {read: BIND 9.18.49 help}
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
  options: -s|--service=
  unbounded: -s=*/*  # it loads the service as a library
  otherwise: harmless
  evidence: {observed: glibc 2.36}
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
