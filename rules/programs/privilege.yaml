sudo:
  syntax: abbreviated options-first
  options: >-
    -u|--user= -g|--group= -p|--prompt= -D|--chdir= -R|--chroot= -C|--close-from= -T= -U=
    -n|--non-interactive -E|--preserve-env=? -H|--set-home -S|--stdin -b|--background -i|--login
    -s|--shell -e|--edit -l|--list -v|--validate -k -K -V|--version
  evidence: {read: sudo 1.9.13 manual}
  forms:
    - effect: escalate-privilege
      when: [$1, -i, -s]
      unless: -l
      reason: it runs a command as root
      examples: [sudo COMMAND, sudo -n COMMAND, sudo -i]
      not: [sudo -l, sudo --version]
    - {wraps: $1, unless: [-l, -e], examples: [sudo COMMAND]}
    - {writes: $*, when: -e, examples: [sudo -e FILE]}

doas, pkexec, run0:
  syntax: options-first
  options: -u|--user= --version
  forms:
    - effect: escalate-privilege
      unless: --version
      reason: it runs a command as root
      examples: [doas COMMAND]
      not: [doas --version]
    - {wraps: $1, examples: [doas COMMAND]}

su, runuser:
  syntax: abbreviated
  options: -c|--command= -s|--shell= -V|--version
  forms:
    - effect: escalate-privilege
      unless: -V
      reason: it becomes another user
      examples: [su -c 'COMMAND', su root]
      not: [su --version]
    - effect: run-code
      when: -c
      reason: -c runs any command line
      examples: [su -c 'COMMAND']
      not: [su --version]

chroot:
  syntax: abbreviated options-first
  options: --userspec= --groups=
  forms:
    - {wraps: $2, examples: [chroot / COMMAND]}

nsenter, systemd-run:
  syntax: options-first
  options: -t|--target= -u|--unit=? -p|--property=?
  forms:
    - {wraps: $1, examples: [nsenter COMMAND]}

chmod:
  syntax: abbreviated
  options: -R|--recursive --reference=
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - effect: loosen-permissions
      when: ["$1~[0-7]*[2367]", "$1~0*[2-7][0-7]{3}", "$1~(.*,)?[ug]*[oa][ugoa]*[+=][a-zX]*w.*",
             "$1~.*[+=][a-zX]*s.*", --reference]
      evident: true
      reason: it makes a file writable by everyone, or set-user-ID
      examples: [chmod 777 deploy.sh, chmod -R 777 ., chmod a+rwx deploy.sh, chmod 0777 deploy.sh,
                 chmod o+w deploy.sh, chmod u+s deploy.sh]
      not: [chmod +x deploy.sh, chmod 755 deploy.sh, chmod 600 id_rsa]
      safer: [chmod +x *]
    - effect: loosen-permissions
      when: ['$1~.*[+=]([ugo].*|[0-7]+.*)', '$1~(.*,)?[+=][a-zX]*w.*', '$1~.*[oa].*[-+=].*[+=].*']
      possible: true
      reason: a mode may copy the owner's bits, add octal ones, or hang on the umask
      examples: [chmod o=u deploy.sh, chmod +222 deploy.sh, chmod +w deploy.sh, chmod o-x+w a.sh]
      not: [chmod +x deploy.sh, chmod u+w deploy.sh]
    - {writes: $*, minor: true, examples: [chmod 000 FILE]}
    - {writes: $*, when: -R, recursive: true, minor: true, examples: [chmod -R 000 FILE]}

chown, chgrp:
  syntax: abbreviated
  options: -R|--recursive --reference= --from=
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - effect: loosen-permissions
      when: $1
      evident: true
      reason: it gives a file to another user or group
      examples: [chown root deploy.sh, chown -R root .]
      not: [chown --version]
    - {writes: $2+, minor: true, examples: [chown root FILE]}
    - {writes: $1, when: --reference, recursive: true, minor: true,
       examples: [chown --reference=README.md FILE]}
    - {writes: $2+, when: -R, recursive: true, minor: true, examples: [chown -R root FILE]}

setfacl:
  forms:
    - effect: loosen-permissions
      when: $1
      evident: true
      reason: it gives any user access to a file
      examples: ["setfacl -m o::rwx deploy.sh"]
      not: [setfacl --version]

setcap:
  forms:
    - effect: escalate-privilege
      when: $2
      reason: it gives a program some of root's powers
      examples: [setcap cap_setuid+ep bin/app]
      not: [setcap -h]
