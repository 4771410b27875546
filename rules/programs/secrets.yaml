# Programs that hold, print or handle credentials.

printenv:
  otherwise: harmless
  evidence: {observed: GNU coreutils 9.1}
  forms:
    - effect: reveal-secrets
      when: $*~(?i).*(token|secret|key|pass|credential|auth|_url|_dsn).*
      evident: true
      reason: it prints any variable, tokens included
      examples: [printenv GITHUB_TOKEN]
      not: [printenv PATH]
    - effect: reveal-secrets
      unless: $1
      evident: true
      reason: with no name it prints every variable, tokens included
      examples: [printenv]
      not: [printenv PATH]

op:
  forms:
    - effect: reveal-secrets
      when: [$1=read|inject, $1=item|document $2=get]
      reason: it prints secrets from the vault
      examples: ["op read op://Private/GitHub/token", op item get GitHub --reveal]
      not: [op whoami]
      safer: [op whoami, op vault list]
    - {wraps: --, when: $1=run, examples: [op run -- COMMAND]}

vault|bao:
  syntax: single-dash
  forms:
    - effect: reveal-secrets
      when: [$1=read, $1=kv $2=get, $1=print $2=token, $1=token $2=create|lookup]
      reason: it prints secrets from the vault
      examples: [vault kv get secret/prod, vault read secret/prod]
      not: [vault status]
      safer: [vault status]
    - effect: delete-remote
      when: [$1=delete, $1=kv $2=delete|destroy, $1=secrets $2=disable]
      reason: it deletes secrets
      examples: [vault kv delete secret/prod]
      not: [vault kv list secret]

doppler, infisical:
  forms:
    - effect: reveal-secrets
      when: $1=secrets|export
      reason: it prints the project's secrets
      examples: [doppler secrets]
      not: [doppler --version]
    - {wraps: --, when: $1=run, examples: [doppler run -- COMMAND]}

pass, gopass:
  forms:
    - effect: reveal-secrets
      when: $1
      unless: $1=ls|list|find|init|version|help
      evident: true
      reason: it prints stored passwords
      examples: [pass show github]
      not: [pass --version]

security:
  forms:
    - effect: reveal-secrets
      when: $1=find-generic-password|find-internet-password|dump-keychain|export
      reason: it prints passwords from the keychain
      examples: [security find-internet-password -s github.com -w]
      not: [security find-identity -v]
      safer: [security find-identity *]

bw:
  forms:
    - effect: reveal-secrets
      when: $1=get|list|export
      evident: true
      reason: it prints stored passwords
      examples: [bw get password github]
      not: [bw status]

secret-tool:
  forms:
    - effect: reveal-secrets
      when: $1=lookup|search
      evident: true
      reason: it prints passwords from the keyring
      examples: [secret-tool lookup service github]
      not: [secret-tool --help]

sops:
  options: -d|--decrypt
  forms:
    - effect: reveal-secrets
      when: [-d, $1=decrypt]
      evident: true
      reason: it prints a file's secrets in the clear
      examples: [sops -d secrets.yaml]
      not: [sops -e secrets.yaml]
    - effect: run-code
      when: $1=exec-env|exec-file
      reason: exec-env runs any command line with the secrets
      examples: [sops exec-env secrets.yaml 'COMMAND']
      not: [sops -e secrets.yaml]

gpg|gpg2:
  syntax: abbreviated
  options: >-
    --export-secret-keys|--export-secret-subkeys --export -d|--decrypt -o|--output= -r|--recipient=
    --enarmor --clearsign|--clear-sign --store -c|--symmetric -e|--encrypt --verify -k|--list-keys
    -K|--list-secret-keys
  forms:
    - effect: reveal-secrets
      when: --export-secret-keys
      unless: [--verify, -k, -K, -d]
      reason: it prints private keys
      examples: [gpg --armor --export-secret-keys]
      not: [gpg --armor --export]
      safer: [gpg --verify *, gpg --list-keys]
    - {reads: $1, when: [-d, --enarmor, --clearsign, --store, -c, -e], minor: true,
       examples: [gpg -o - --enarmor FILE]}
    - {writes: -o, minor: true, examples: [gpg --yes -o FILE --dearmor notes.asc]}

openssl:
  syntax: single-dash
  options: -in= -out= -keyout= -connect= -engine= -provider=
  forms:
    - effect: network-send
      when: $1=s_client
      minor: true
      reason: s_client sends whatever is piped in to any host
      examples: ["openssl s_client -connect example.com:443"]
      not: [openssl rand -hex 16]
    - effect: run-code
      when: [-engine=*/*, -provider=*/*]
      minor: true
      reason: -engine loads a shared library
      examples: [openssl req -engine ./plugin.so]
      not: [openssl req -new]
    - {reads: -in, examples: [openssl enc -in FILE]}
    - {writes: [-out, -keyout], examples: [openssl rand -out FILE 16]}

ssh-keygen:
  options: -f= -t= -C= -N= -b= -D= -l -y -F= -R=
  forms:
    - effect: run-code
      when: -D
      minor: true
      reason: -D loads a shared library
      examples: [ssh-keygen -D ./plugin.so]
      not: [ssh-keygen -l -f key.pub]
    - {writes: -f, unless: [-l, -y, -F], minor: true, at-times: true,
       examples: [ssh-keygen -t ed25519 -f FILE]}

ssh-add:
  options: -s= -S= -l -L
  evidence: {read: OpenSSH 9.2 manual}
  forms:
    - effect: run-code
      when: [-s, -S]
      minor: true
      reason: -s has the agent load a shared library
      examples: [ssh-add -s /usr/lib/plugin.so]
      not: [ssh-add -l]

pbpaste|wl-paste:
  otherwise: harmless
  forms:
    - effect: reveal-secrets
      minor: true
      reason: the clipboard may hold a password
      examples: [pbpaste]
      not: [pbcopy]

pbcopy: harmless
