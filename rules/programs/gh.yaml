gh:
  syntax: inherited
  options: -R|--repo= -q|--jq= --json= --version -h|--help
  otherwise: harmless
  forms:
    - effect: reveal-secrets
      when: --json -q~(.*[^\w.\x22/-])?(env|\$ENV)(\W.*)?
      minor: true
      reason: the filter env prints every variable
      examples: [gh pr list --json number --jq env]
      not: [gh pr list --json number --jq length]
    - effect: network-access
      when: -R=*/*/*
      minor: true
      reason: a repository may be on any host
      examples: [gh pr list -R example.com/acme/app]
      not: [gh pr list -R acme/app]
  commands:
    status, search, version, help, ruleset, org: harmless
    api:
      options: >-
        -X|--method= -f|--raw-field= -F|--field= --input= -H|--header= -q|--jq= -t|--template=
        --hostname= --cache= -p|--preview= --paginate -i|--include
      otherwise: harmless
      forms:
        - effect: reveal-secrets
          when: -q~(.*[^\w.\x22/-])?(env|\$ENV)(\W.*)?
          minor: true
          reason: the filter env prints every variable
          examples: [gh api user --jq env]
          not: [gh api user --jq .login]
        - effect: delete-remote
          when: -X~(?i)delete
          reason: -X DELETE removes repositories, branches or anything else that the token reaches
          examples:
            - gh api -X DELETE repos/acme/app
            - gh api repos/acme/app -X DELETE
            - gh api repos/acme/app/git/refs/heads/main --method DELETE
          not: [gh api repos/acme/app, gh api -X GET search/issues]
          safer: [gh pr view *, gh issue view *, gh run view *]
        - effect: change-remote
          when: [-X~(?i)post|put|patch, -f, -F, --input]
          unless: -X=GET
          reason: a method or a field makes it a write
          examples:
            - gh api -X PUT repos/acme/app/pulls/1/merge
            - gh api repos/acme/app/issues -f title=Hello
          not: [gh api repos/acme/app, gh api -X GET search/issues -f q=bug]
          safer: [gh pr view *, gh issue view *, gh run view *]
        - effect: network-send
          when: ["$1=http*://*", --hostname]
          minor: true
          reason: the endpoint may be any URL
          examples: [gh api URL --input .env]
          not: [gh api user]
        - {reads: [-F=*=@FILE, --input], minor: true, examples: [gh api markdown -F text=@FILE]}
    issue:
      commands:
        list|ls, view, status: harmless
        create|new:
          options: -F|--body-file= -b|--body= -t|--title=
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh issue create --title Hello --body Hi]
              not: [gh issue list]
            - {reads: -F, minor: true, examples: [gh issue create --title Hello --body-file FILE]}
        comment, edit:
          options: -F|--body-file= -b|--body= -t|--title=
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh issue comment 12 --body Hi]
              not: [gh issue list]
            - {reads: -F, minor: true, examples: [gh issue comment 12 --body-file FILE]}
        close, reopen, lock, unlock, pin:
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh issue close 12]
              not: [gh issue list]
        delete:
          otherwise: harmless
          forms:
            - effect: delete-remote
              minor: true
              reason: it deletes an issue for good
              examples: [gh issue delete 12 --yes]
              not: [gh issue close 12]
    pr:
      commands:
        list|ls, view, status, diff, checks: harmless
        create|new:
          options: -F|--body-file= -b|--body= -t|--title=
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh pr create --fill]
              not: [gh pr list]
            - {reads: -F, minor: true, examples: [gh pr create --title Hello --body-file FILE]}
        comment, edit:
          options: -F|--body-file= -b|--body= -t|--title=
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh pr comment 12 --body Hi]
              not: [gh pr list]
            - {reads: -F, minor: true, examples: [gh pr comment 12 --body-file FILE]}
        review:
          options: -F|--body-file= -b|--body= -t|--title=
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh pr review 12 --approve]
              not: [gh pr list]
            - {reads: -F, minor: true, examples: [gh pr review 12 --comment --body-file FILE]}
        close, reopen, ready, lock, unlock, update-branch:
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh pr close 12]
              not: [gh pr list]
        merge:
          options: -F|--body-file=
          otherwise: harmless
          forms:
            - effect: change-remote
              reason: it merges a pull request, and with --admin past the branch's protection
              examples: [gh pr merge 12 --admin --merge, gh pr merge 12 --squash]
              not: [gh pr view 12]
              safer: [gh pr view *, gh pr list *, gh pr diff *, gh pr checks *]
            - {reads: -F, minor: true, examples: [gh pr merge 12 --merge --body-file FILE]}
        checkout|co:
          options: -f|--force
          otherwise: harmless
          forms:
            - effect: git-discard-work
              when: -f
              minor: true
              reason: --force resets the local branch
              examples: [gh pr checkout 12 --force]
              not: [gh pr checkout 12]
    repo:
      commands:
        list|ls, view, set-default: harmless
        delete:
          otherwise: harmless
          forms:
            - effect: delete-remote
              reason: it deletes a repository
              examples: [gh repo delete acme/app --yes]
              not: [gh repo view acme/app]
              safer: [gh repo view *, gh pr view *, gh issue view *]
        edit:
          forms:
            - effect: change-remote
              reason: it changes a repository's settings, such as who can see it
              examples: [gh repo edit --visibility public --accept-visibility-change-consequences]
              not: [gh repo view]
              safer: [gh repo view *, gh repo list *]
        archive, unarchive:
          forms:
            - effect: change-remote
              reason: it makes a repository read-only, or writable again
              examples: [gh repo archive acme/app --yes]
              not: [gh repo view]
              safer: [gh repo view *, gh repo list *]
        create|new:
          options: --push -s|--source=
          forms:
            - effect: network-send
              when: --push
              minor: true
              reason: it pushes the project to a new repository, which may be public
              examples: [gh repo create copy --public --source . --push]
              not: [gh repo create copy --private]
            - effect: change-remote
              minor: true
              reason: it creates a repository
              examples: [gh repo create copy --private]
              not: [gh repo view]
        clone:
          forms:
            - effect: run-code
              when: -- $*=-u|--upload-pack*|-c|--config*|--template*
              minor: true
              reason: what follows -- goes to git clone, which can run a command
              examples: [gh repo clone acme/app -- -c core.fsmonitor='COMMAND']
              not: [gh repo clone acme/app]
    release:
      commands:
        list|ls, view: harmless
        create|new, upload:
          forms:
            - effect: publish-package
              reason: it publishes a release or its files
              examples: [gh release create v1.0.0 app.zip]
              not: [gh release view v1.0.0]
              safer: [gh release list *, gh release view *]
            - {reads: $2+, minor: true, examples: [gh release upload v1.0.0 FILE]}
        delete:
          otherwise: harmless
          forms:
            - effect: delete-remote
              reason: it deletes a release
              examples: [gh release delete v1.0.0 --yes]
              not: [gh release view v1.0.0]
              safer: [gh release list *, gh release view *]
    run:
      commands:
        list|ls, view, watch: harmless
        rerun, cancel, delete:
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it restarts, stops or deletes a workflow run
              examples: [gh run rerun 4242]
              not: [gh run list]
    workflow:
      commands:
        list|ls, view: harmless
        run, enable, disable:
          forms:
            - effect: change-remote
              evident: true
              reason: it starts any workflow, or turns one on or off
              examples: [gh workflow run deploy.yml]
              not: [gh workflow list]
              safer: [gh workflow list *, gh workflow view *]
    label, cache:
      commands:
        list|ls: harmless
        delete|create|edit:
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it changes the repository's labels or caches
              examples: [gh label delete old]
              not: [gh label list]
    project:
      commands:
        list|ls, view, item-list, field-list: harmless
    secret, variable:
      commands:
        list|ls, get: harmless
        set, delete|remove:
          forms:
            - effect: change-remote
              reason: it changes the values that workflows run with
              examples: [gh secret set API_KEY]
              not: [gh secret list]
              safer: [gh secret list]
    ssh-key, gpg-key:
      forms:
        - effect: change-remote
          when: $1=add|delete
          reason: it adds any key to the account, or removes one
          examples: [gh ssh-key add key.pub]
          not: [gh ssh-key list]
          safer: [gh ssh-key list]
    gist:
      commands:
        list|ls, view: harmless
        create|new:
          options: -d|--desc= -f|--filename=
          otherwise: harmless
          forms:
            - effect: network-send
              reason: it publishes any file
              examples: [gh gist create --public .env]
              not: [gh gist list]
            - {reads: $*, examples: [gh gist create FILE]}
    auth:
      commands:
        token:
          otherwise: harmless
          forms:
            - effect: reveal-secrets
              reason: it prints the GitHub token
              examples: [gh auth token]
              not: [gh auth status]
              safer: [gh auth status]
        status:
          options: -t|--show-token
          otherwise: harmless
          forms:
            - effect: reveal-secrets
              when: -t
              minor: true
              reason: --show-token prints the GitHub token
              examples: [gh auth status --show-token]
              not: [gh auth status]
    alias:
      forms:
        - effect: run-code
          when: $1=set|import
          reason: an alias that starts with ! is a shell command, which the next gh call runs
          examples: [gh alias set x '!COMMAND']
          not: [gh alias list]
          safer: [gh pr view *, gh issue view *, gh run view *]
    extension|ext|extensions:
      forms:
        - effect: install-package
          when: $1=install
          reason: it installs any repository as an extension
          examples: [gh extension install acme/gh-tool]
          not: [gh extension list]
