gh:
  syntax: inherited
  options: -R|--repo= --version -h|--help
  otherwise: harmless
  commands:
    status, search, version, help, browse, ruleset, org: harmless
    api:
      options: >-
        -X|--method= -f|--raw-field= -F|--field= --input= -H|--header= -q|--jq= -t|--template=
        --hostname= --cache= -p|--preview= --paginate -i|--include
      otherwise: harmless
      forms:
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
    pr, issue:
      commands:
        list|ls, view, status, diff, checks: harmless
        create|new, comment, edit, review, close, reopen, ready, lock, unlock, pin, transfer:
          options: -F|--body-file= -b|--body= -t|--title=
          otherwise: harmless
          forms:
            - effect: change-remote
              evident: true
              reason: it posts or edits in the user's name
              examples: [gh pr create]
              not: [gh pr list]
            - {reads: -F, minor: true, examples: [gh pr create --body-file FILE]}
        merge:
          otherwise: harmless
          forms:
            - effect: change-remote
              reason: it merges a pull request, and with --admin past the branch's protection
              examples: [gh pr merge 12 --admin --merge, gh pr merge 12 --squash]
              not: [gh pr view 12]
              safer: [gh pr view *, gh pr list *, gh pr diff *, gh pr checks *]
        delete:
          otherwise: harmless
          forms:
            - effect: delete-remote
              minor: true
              reason: it deletes an issue for good
              examples: [gh issue delete 12 --yes]
              not: [gh issue close 12]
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
        edit, archive, rename, create, fork, sync, deploy-key:
          forms:
            - effect: change-remote
              reason: it creates a repository or changes its settings
              examples: [gh repo edit]
              not: [gh repo view]
              safer: [gh repo view *, gh repo list *]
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
        create|new, upload, edit:
          forms:
            - effect: publish-package
              reason: it publishes a release or its files
              examples: [gh release create v1.0.0]
              not: [gh release view v1.0.0]
              safer: [gh release list *, gh release view *]
            - {reads: $2+, minor: true, examples: [gh release upload v1.0.0 FILE]}
        delete, delete-asset:
          otherwise: harmless
          forms:
            - effect: delete-remote
              reason: it deletes a release or its files
              examples: [gh release delete v1.0.0 --yes]
              not: [gh release view v1.0.0]
              safer: [gh release list *, gh release view *]
    run, workflow, cache, label, project, variable:
      commands:
        list|ls, view, watch, get, item-list, field-list: harmless
        run, rerun, cancel, enable, disable, create, edit, set, item-add, item-edit, delete:
          forms:
            - effect: change-remote
              evident: true
              reason: it changes the repository's workflows, runs, labels or boards
              examples: [gh workflow run]
              not: [gh workflow list]
    secret, ssh-key, gpg-key:
      commands:
        list|ls: harmless
        set, add, delete|remove:
          forms:
            - effect: change-remote
              reason: it changes stored secrets or the account's keys
              examples: [gh secret set]
              not: [gh secret list]
              safer: [gh secret list]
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

glab:
  syntax: inherited
  options: -R|--repo= -v|--version
  otherwise: harmless
  commands:
    api:
      options: -X|--method= -f|--raw-field= -F|--field= --input= -H|--header=
      forms:
        - effect: delete-remote
          when: -X~(?i)delete
          reason: -X DELETE removes projects, branches or anything else that the token reaches
          examples: [glab api -X DELETE projects/42, glab api projects/42 -X DELETE]
          not: [glab api projects/42]
          safer: [glab mr view *, glab issue view *]
        - effect: change-remote
          when: [-X~(?i)post|put|patch, -f, -F, --input]
          unless: -X=GET
          reason: a method or a field makes it a write
          examples: [glab api -X PUT projects/42/merge_requests/1/merge]
          not: [glab api projects/42]
    mr, issue:
      commands:
        list|ls, view|show, diff: harmless
        create, note, update, close, reopen, approve:
          forms:
            - effect: change-remote
              evident: true
              reason: it posts or edits in the user's name
              examples: [glab mr create]
              not: [glab mr list]
        merge|accept:
          forms:
            - effect: change-remote
              reason: it merges a merge request
              examples: [glab mr merge 12 --yes]
              not: [glab mr view 12]
              safer: [glab mr view *, glab mr list *, glab mr diff *]
    repo|project, release:
      forms:
        - effect: delete-remote
          when: $1=delete
          reason: it deletes a project or a release
          examples: [glab repo delete app --yes]
          not: [glab repo view]
          safer: [glab repo view *]
    variable:
      forms:
        - effect: reveal-secrets
          when: $1=get|export
          reason: it prints CI variables
          examples: [glab variable export]
          not: [glab variable --help]
