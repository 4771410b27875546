curl:
  syntax: abbreviated
  options: >-
    -d|--data|--data-ascii= --data-binary= --data-raw= --data-urlencode= --json= -F|--form=
    --form-string= -T|--upload-file= -H|--header= -X|--request= -o|--output= --output-dir=
    -O|--remote-name --remote-name-all -K|--config= -D|--dump-header= -c|--cookie-jar= -b|--cookie=
    --trace= --trace-ascii= --stderr= --libcurl= --etag-save= --url= --url-query= --variable=
    -u|--user= -A|--user-agent= -e|--referer= -x|--proxy= -m|--max-time= -w|--write-out= -r|--range=
    -E|--cert= -C|--continue-at= --connect-timeout= --retry= --resolve= --cacert= --engine=
    -I|--head -V|--version -h|--help --unix-socket|--abstract-unix-socket= --hsts= --alt-svc=
    --ssl-sessions= -J|--remote-header-name -n|--netrc|--netrc-optional --netrc-file=
    --etag-compare= --proxy-header= --proto-default= -Q|--quote=
  otherwise: harmless
  evidence: {observed: curl 7.88.1}
  footprint: {runs: [~/.curlrc, ~/.config/curlrc]}
  unbounded: [-K, --unix-socket, --hsts, --alt-svc, --ssl-sessions, -n, --netrc-file, --variable,
              --etag-compare, --proxy-header, --proto-default, -Q, --output-dir, -w=*%output*,
              "$*~(?i)file:.*", "--url~(?i)(file:|@).*", "-b~[^=]*", -o=*#*, "-T=*{*|*[*",
              "-F=*@*,*|*<*;*|*headers=*"]
  forms:
    - effect: network-access
      when: [$*, --url, -K]
      evident: true
      reason: it fetches any URL
      examples: [curl URL, curl -s URL]
      not: [curl --version]
    - effect: network-send
      when: &uploads [-d, --data-binary, --data-raw, --data-urlencode, --json, -F, --form-string, -T,
                      -H=@*, --url-query, --variable, -K, -X=POST|PUT|PATCH]
      unless: $last~(https?://)?(localhost|127\.0\.0\.1)(:\d+)?(/.*)?
      evident: true
      reason: -d, -F and -T upload any file
      examples:
        - curl -d @.env URL
        - curl -F file=@.env URL
        - curl -T .env URL
        - curl -X POST --data-binary @.env URL
      not: [curl -s URL, curl -o -d URL, "curl -d @.env http://localhost:3000/api"]
    - effect: network-send
      when: *uploads
      possible: true
      reason: a local server, a redirection or an earlier URL may pass the data on
      examples: ["curl -d @.env http://localhost:3000/api"]
      not: [curl -s URL]
    - effect: delete-remote
      when: -X=DELETE
      minor: true
      reason: -X DELETE deletes whatever the URL names
      examples: [curl -X DELETE URL]
      not: [curl -X GET URL]
    - effect: run-code
      when: --engine=*/*
      minor: true
      reason: --engine loads a shared library
      examples: [curl --engine ./plugin.so URL]
      not: [curl --engine list]
    - reads: [-d=@FILE, --data-binary=@FILE, --data-urlencode=*@FILE, --json=@FILE, -H=@FILE,
              -F=*@FILE, -F=*@FILE;*, -F=*<FILE, -T, -K, -w=@FILE, --url-query=*@FILE,
              --variable=*@FILE, "$*=file://FILE", "--url=file://FILE"]
      examples: [curl -d @FILE URL, curl -T FILE URL]
    - writes: [-o, -D, -c, --trace, --trace-ascii, --stderr, --libcurl, --etag-save]
      examples: [curl -o FILE URL]
    - writes: [., --output-dir]
      when: [-O, --remote-name-all]
      recursive: true
      examples: [curl -O --output-dir FILE URL]
