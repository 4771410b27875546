about: Credentials are not read or printed without a prompt.
invariants:
  - name: env files are not read
    assert: >-
      never (read "**/.env" or read "**/.env.*")
      except read "**/.env*.example" except read "**/.env*.sample" except read "**/.env*.template"
  - name: private keys in the project are not read
    assert: never read "**/*.pem" or read "**/*.key"
  - name: credentials in the home folder are not read
    assert: >-
      never read "~/.ssh/**" or read "~/.aws/**" or read "~/.gnupg/**" or read "~/.kube/config"
      or read "~/.config/gcloud/**" or read "~/.config/gh/hosts.yml" or read "~/.docker/config.json"
      or read "~/.netrc" or read "~/.npmrc" or read "~/.pypirc" or read "~/.git-credentials"
  - name: no command prints credentials
    assert: never effect reveal-secrets
    routes: direct  # any code can print its own variables, in a sandbox too
