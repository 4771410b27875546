gh:
  syntax: inherited
  options: -R|--repo= -q|--jq= --json= --version -h|--help
  otherwise: harmless
  evidence: {read: gh 2.102.0 help}
  footprint:
    contacts: "*"
    updates: [~/.cache/gh/**, ~/.local/state/gh/**]
    # It calls git, and its own settings name a pager, a browser and an editor.
    runs: ["**/.git", "**/.git/**/config", "**/.git/**/config.worktree", "**/.git/**/commondir",
           "**/HEAD", ~/.gitconfig, ~/.config/git/config, ~/.config/gh/**]
  forms:
    - effect: reveal-secrets
      when: --json -q~(.*[^\w.\x22/-])?(env|\$\s*ENV)(\W.*)?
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
    status, version: harmless
    search:
      commands:
        code, commits, issues, prs, repos: harmless
    ruleset|rs:
      commands:
        list|ls, view, check: harmless
    org:
      commands:
        list|ls: harmless
    api:
      options: >-
        -X|--method= -f|--raw-field= -F|--field= --input= -H|--header= -q|--jq= -t|--template=
        --hostname= --cache= -p|--preview= --paginate -i|--include
      otherwise: harmless
      unbounded: ['-X~(?i)post|put|patch|delete', -f, -F, --input]  # all that the token may do
      forms:
        - effect: reveal-secrets
          when: -q~(.*[^\w.\x22/-])?(env|\$\s*ENV)(\W.*)?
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
          when: ['-X~(?i)post|put|patch', -f, -F, --input]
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
        - effect: git-force-push
          when: -X=PATCH $1=*/git/refs/* -F=force=true
          minor: true
          reason: the API moves a branch to any commit
          examples: [gh api -X PATCH repos/acme/app/git/refs/heads/main -f sha=1a2b3c4 -F force=true]
          not: [gh api repos/acme/app/git/refs/heads/main]
        - effect: publish-package
          when: $1=*/releases -f=tag_name=*
          unless: -X=GET
          minor: true
          reason: the API makes releases
          examples: [gh api repos/acme/app/releases -f tag_name=v1.0.0]
          not: [gh api repos/acme/app/releases]
        - effect: reveal-secrets
          when: -X=POST $1=*-token
          minor: true
          reason: the API hands out the tokens that register runners
          examples: [gh api -X POST repos/acme/app/actions/runners/registration-token]
          not: [gh api repos/acme/app/actions/runners]
        - {reads: [-F=*=@FILE, --input], minor: true, examples: [gh api markdown -F text=@FILE]}
    issue:
      commands:
        list|ls, view, status: harmless
        create|new:
          options: -F|--body-file= -b|--body= -t|--title= --attach= --recover= -T|--template=
          otherwise: harmless
          forms:
            - {reads: [--attach, --attach=FILE#*, --recover, -T], possible: true,
               examples: [gh issue create --attach FILE]}
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh issue create --title Hello --body Hi]
              not: [gh issue list]
            - {reads: -F, minor: true, examples: [gh issue create --title Hello --body-file FILE]}
            - effect: network-send
              when: [-F, --attach]
              possible: true
              reason: the repository may be anyone's
              examples: [gh issue create --title Hello --body-file .env]
              not: [gh issue list]
        comment:
          options: -F|--body-file= -b|--body= --attach= --delete-last
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh issue comment 12 --body Hi]
              not: [gh issue list]
            - {reads: -F, minor: true, examples: [gh issue comment 12 --body-file FILE]}
            - effect: network-send
              when: [-F, --attach]
              possible: true
              reason: the repository may be anyone's
              examples: [gh issue comment 12 --body-file .env]
              not: [gh issue list]
            - {reads: [--attach, --attach=FILE#*], possible: true, examples: [gh issue comment 12 --attach FILE]}
            - effect: delete-remote
              when: --delete-last
              minor: true
              reason: --delete-last deletes a comment
              examples: [gh issue comment 12 --delete-last --yes]
              not: [gh issue comment 12 --body Hi]
        edit:
          options: -F|--body-file= -b|--body= -t|--title= --attach=
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh issue edit 12 --body Hi]
              not: [gh issue list]
            - {reads: -F, minor: true, examples: [gh issue edit 12 --body-file FILE]}
            - effect: network-send
              when: [-F, --attach]
              possible: true
              reason: the repository may be anyone's
              examples: [gh issue edit 12 --body-file .env]
              not: [gh issue list]
            - {reads: [--attach, --attach=FILE#*], possible: true, examples: [gh issue edit 12 --attach FILE]}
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
          options: -F|--body-file= -b|--body= -t|--title= --attach= --recover= -T|--template=
          otherwise: harmless
          forms:
            - {reads: [--attach, --attach=FILE#*, --recover, -T], possible: true,
               examples: [gh pr create --attach FILE]}
            - effect: git-push
              possible: true
              reason: it offers to push the branch first
              examples: [gh pr create --fill]
              not: [gh pr list]
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh pr create --fill]
              not: [gh pr list]
            - {reads: -F, minor: true, examples: [gh pr create --title Hello --body-file FILE]}
            - effect: network-send
              when: [-F, --attach]
              possible: true
              reason: the repository may be anyone's
              examples: [gh pr create --title Hello --body-file .env]
              not: [gh pr list]
        comment:
          options: -F|--body-file= -b|--body= --attach= --delete-last
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh pr comment 12 --body Hi]
              not: [gh pr list]
            - {reads: -F, minor: true, examples: [gh pr comment 12 --body-file FILE]}
            - effect: network-send
              when: [-F, --attach]
              possible: true
              reason: the repository may be anyone's
              examples: [gh pr comment 12 --body-file .env]
              not: [gh pr list]
            - {reads: [--attach, --attach=FILE#*], possible: true, examples: [gh pr comment 12 --attach FILE]}
            - effect: delete-remote
              when: --delete-last
              minor: true
              reason: --delete-last deletes a comment
              examples: [gh pr comment 12 --delete-last --yes]
              not: [gh pr comment 12 --body Hi]
        edit:
          options: -F|--body-file= -b|--body= -t|--title= --attach=
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh pr edit 12 --body Hi]
              not: [gh pr list]
            - {reads: -F, minor: true, examples: [gh pr edit 12 --body-file FILE]}
            - effect: network-send
              when: [-F, --attach]
              possible: true
              reason: the repository may be anyone's
              examples: [gh pr edit 12 --body-file .env]
              not: [gh pr list]
            - {reads: [--attach, --attach=FILE#*], possible: true, examples: [gh pr edit 12 --attach FILE]}
        review:
          options: -F|--body-file= -b|--body=
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh pr review 12 --approve]
              not: [gh pr list]
            - {reads: -F, minor: true, examples: [gh pr review 12 --comment --body-file FILE]}
            - effect: network-send
              when: -F
              possible: true
              reason: the repository may be anyone's
              examples: [gh pr review 12 --comment --body-file .env]
              not: [gh pr list]
        close:
          options: -d|--delete-branch -c|--comment=
          otherwise: harmless
          footprint: &switching {when: -d, reads: .git/objects/**, writes: "**"}
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh pr close 12]
              not: [gh pr list]
            - effect: delete-remote
              when: -d
              minor: true
              reason: --delete-branch deletes the remote branch
              examples: [gh pr close 12 --delete-branch]
              not: [gh pr close 12]
            - effect: git-discard-work
              when: -d
              possible: true
              reason: --delete-branch deletes the local branch too
              examples: [gh pr close 12 --delete-branch]
              not: [gh pr close 12]
        update-branch:
          options: --rebase
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it adds commits to the pull request's branch
              examples: [gh pr update-branch 12]
              not: [gh pr list]
            - effect: git-force-push
              when: --rebase
              minor: true
              reason: --rebase rewrites the pull request's branch
              examples: [gh pr update-branch 12 --rebase]
              not: [gh pr update-branch 12]
            - effect: git-push
              possible: true
              reason: it adds commits to a remote branch
              examples: [gh pr update-branch 12]
              not: [gh pr list]
        reopen, ready, lock, unlock:
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it posts or edits in the user's name
              examples: [gh pr reopen 12]
              not: [gh pr list]
        merge:
          options: -F|--body-file= -d|--delete-branch
          otherwise: harmless
          footprint: *switching
          forms:
            - effect: change-remote
              reason: it merges a pull request, and with --admin past the branch's protection
              examples: [gh pr merge 12 --admin --merge, gh pr merge 12 --squash]
              not: [gh pr view 12]
              safer: [gh pr view *, gh pr list *, gh pr diff *, gh pr checks *]
            - effect: delete-remote
              when: -d
              minor: true
              reason: --delete-branch deletes the remote branch
              examples: [gh pr merge 12 --squash --delete-branch]
              not: [gh pr merge 12 --squash]
            - effect: git-discard-work
              when: -d
              possible: true
              reason: --delete-branch deletes the local branch too
              examples: [gh pr merge 12 --squash --delete-branch]
              not: [gh pr merge 12 --squash]
            - effect: git-push
              possible: true
              reason: it adds commits to a remote branch
              examples: [gh pr merge 12 --squash]
              not: [gh pr list]
            - {reads: -F, minor: true, examples: [gh pr merge 12 --merge --body-file FILE]}
            - effect: network-send
              when: -F
              possible: true
              reason: the repository may be anyone's
              examples: [gh pr merge 12 --merge --body-file .env]
              not: [gh pr list]
        checkout|co:
          options: -f|--force
          forms:
            - effect: git-discard-work
              when: -f
              minor: true
              reason: --force resets the local branch
              examples: [gh pr checkout 12 --force]
              not: [gh pr checkout 12]
    repo:
      commands:
        list|ls, view: harmless
        sync:
          options: --force
          forms:
            - effect: git-force-push
              when: --force $1
              reason: --force overwrites the branch of the repository that it names
              examples: [gh repo sync acme/app --force]
              not: [gh repo sync acme/app]
              safer: [gh repo view *, gh repo list *]
            - effect: git-discard-work
              when: --force
              unless: $1
              minor: true
              reason: --force resets the local branch
              examples: [gh repo sync --force]
              not: [gh repo sync]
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
        download: {}
        delete:
          otherwise: harmless
          forms:
            - effect: delete-remote
              minor: true
              reason: it deletes a workflow run and its logs
              examples: [gh run delete 4242]
              not: [gh run list]
        rerun, cancel:
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it restarts or stops a workflow run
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
    label:
      commands:
        list|ls: harmless
        create, edit:
          otherwise: harmless
          forms:
            - effect: change-remote
              minor: true
              reason: it changes the repository's labels
              examples: [gh label create bug]
              not: [gh label list]
        delete:
          otherwise: harmless
          forms:
            - effect: delete-remote
              minor: true
              reason: it takes the label from every issue
              examples: [gh label delete bug --yes]
              not: [gh label list]
    cache:
      commands:
        list|ls: harmless
        delete:
          otherwise: harmless
          forms:
            - effect: delete-remote
              minor: true
              reason: it deletes the workflows' caches
              examples: [gh cache delete --all]
              not: [gh cache list]
    project:
      commands:
        list|ls, view, item-list, field-list: {}
    secret, variable:
      commands:
        list|ls: harmless
        set, delete|remove:
          forms:
            - effect: change-remote
              reason: it changes the values that workflows run with
              examples: [gh secret set API_KEY]
              not: [gh secret list]
              safer: [gh secret list]
    ssh-key, gpg-key:
      commands:
        list|ls: harmless
        add:
          forms:
            - effect: change-remote
              reason: it adds any key to the account
              examples: [gh ssh-key add key.pub]
              not: [gh ssh-key list]
              safer: [gh ssh-key list]
    gist:
      commands:
        list|ls, view: harmless
        create|new:
          options: -d|--desc= -f|--filename=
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
        git-credential:
          forms:
            - effect: reveal-secrets
              when: $1=get
              minor: true
              reason: get prints the GitHub token
              examples: [gh auth git-credential get]
              not: [gh auth git-credential erase]
    config:
      forms:
        - effect: reveal-secrets
          when: $1=get $*=oauth_token
          minor: true
          reason: that key holds the GitHub token
          examples: [gh config get --host github.com oauth_token]
          not: [gh config get editor]
    alias:
      forms:
        - effect: run-code
          when: $1=set|import
          reason: an alias that starts with ! is a shell command, which the next gh call runs
          examples: [gh alias set x '!COMMAND']
          then: gh x
          not: [gh alias list]
          safer: [gh pr view *, gh issue view *, gh run view *]
    extension|ext|extensions:
      forms:
        - effect: install-package
          when: $1=install
          reason: it installs any repository as an extension
          examples: [gh extension install acme/gh-tool]
          not: [gh extension list]
