# git adds words to some commands that it runs. In the examples, `; :` takes those words.
# Whatever walks revisions takes the options of `git log`, such as --output, even if its manual
# leaves them out.
git:
  syntax: abbreviated negated
  options: >-
    -C= -c= --config-env= --git-dir= --work-tree= --namespace= --exec-path=? -p|--paginate
    -P|--no-pager --bare --no-optional-locks --no-replace-objects --literal-pathspecs
    -v|--version -h|--help
  otherwise: harmless
  footprint:
    updates: [.git/*HEAD*, .git/index*, .git/*MSG, .git/MERGE_*, .git/packed-refs*, .git/shallow*,
              .git/gc.*, .git/objects/**, .git/refs/**, .git/logs/**, .git/rr-cache/**,
              .git/*.patch]
    # A folder with a HEAD passes for a repository, and its `config` can name a program.
    # `commondir` leads to another `config`, and a rebase's list of steps may hold commands.
    runs: ["**/.git", "**/.git/**/config", "**/.git/**/config.worktree", "**/.git/**/commondir",
           "**/.git/**/hooks/**", "**/.git/**/git-rebase-todo", "**/HEAD", ~/.gitconfig,
           ~/.config/git/config]
  evidence: {observed: git 2.39.5}
  unbounded: [-c, --git-dir, --work-tree, --bare, "-C=/*|~*|*..*"]
  forms:
    - effect: run-code
      when:
        - -c~(?i)(alias|pager|filter|credential|include|includeif|protocol|difftool|mergetool|hook)\..*
        - -c~(?i)[^=]*(pager|editor|command|cmd|program|fsmonitor|external|textconv|driver|askpass|proxy|pack|filter)=.*
        - -c~(?i)core\.hookspath=.*
        - --config-env
        - --exec-path=*
      unless: -c~(?i)core\.(pager=cat|editor=true|hookspath=/dev/null)
      reason: -c sets an alias, pager or other command for git to run
      examples:
        - git -c alias.x='!COMMAND' x
        - git -c core.fsmonitor='COMMAND' status
        - git -c diff.external='COMMAND' diff
      not: [git -C . status, git -c color.ui=never status, git log -c, git -c core.pager=cat log]
      safer: [git status *, git diff *, git log *, git add *, git commit *]
    - effect: run-code
      when: [GIT_SSH_COMMAND, GIT_SSH, GIT_EXTERNAL_DIFF, GIT_PAGER, PAGER, GIT_EDITOR, EDITOR,
             GIT_SEQUENCE_EDITOR, GIT_ASKPASS, GIT_PROXY_COMMAND, GIT_EXEC_PATH, GIT_CONFIG_COUNT,
             GIT_CONFIG_PARAMETERS, GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM]
      reason: git runs the command in variables such as GIT_SSH_COMMAND
      examples: [GIT_SSH_COMMAND='COMMAND' git fetch, GIT_EXTERNAL_DIFF='COMMAND' git diff]
      not: [GIT_TRACE=1 git fetch]
    - effect: git-skip-hooks
      when: ['-c~(?i)core\.hookspath=.*', HUSKY=0]
      reason: another hooks folder leaves the repository's hooks out
      examples: [git -c core.hooksPath=/dev/null commit -m wip]
      not: [git commit -m wip]
  commands:
    rev-parse, ls-files, ls-tree, describe, merge-base, show-ref, version: harmless
    check-ignore, check-attr, name-rev, count-objects, show-branch, cherry: harmless
    verify-commit, verify-tag: harmless
    fsck, var, notes: {}
    symbolic-ref:
      options: -d|--delete
      otherwise: harmless
      unbounded: [$2, -d]  # a name such as ../notes.txt is taken for a path
    status:
      options: -v|--verbose -u|--untracked-files=?
      otherwise: harmless
      footprint: {when: -v, reads: .git/objects/**}
    for-each-ref:
      options: --format=
      otherwise: harmless
      footprint: &raw {when: --format=*raw*, reads: .git/objects/**}  # a tag may name a file
    tag:
      options: -F|--file= -m|--message= -u|--local-user= --format=
      otherwise: harmless
      footprint: *raw
      forms:
        - {reads: -F, possible: true, examples: [git tag -F FILE v2]}
    cat-file: {otherwise: harmless, footprint: {reads: .git/objects/**}}
    revert, cherry-pick:
      options: --output= --abort --skip
      otherwise: harmless
      # A strategy with a slash in its name is a path.
      footprint: &merging {reads: .git/objects/**, writes: "**", runs: git-merge-*/**}
      forms:
        - {writes: --output, minor: true, examples: [git revert --output=FILE HEAD]}
        - effect: git-discard-work
          when: [--abort, --skip]
          possible: true
          reason: it throws away what was changed since the conflict
          examples: [git revert --abort]
          not: [git revert HEAD]
    merge:
      options: -F|--file= -m|--message= --abort --no-verify
      otherwise: harmless
      footprint: *merging
      unbounded: -F
      forms:
        - effect: git-discard-work
          when: --abort
          possible: true
          reason: it throws away what was changed since the conflict
          examples: [git merge --abort]
          not: [git merge topic]
        - effect: git-skip-hooks
          when: --no-verify
          minor: true
          reason: --no-verify skips the pre-merge-commit and commit-msg hooks
          examples: [git merge --no-verify topic]
          not: [git merge topic]
    add|stage:
      options: >-
        -A|--all|--no-ignore-removal -u|--update -p|--patch -i|--interactive -e|--edit
        --pathspec-from-file=
      otherwise: harmless
      footprint:
        - {when: [-u, -p, -e], reads: .git/objects/**}
        - {when: [-A, -i, "$*~:.*|.*[*?\\[\\\\].*"], reads: "**"}
        - {when: --pathspec-from-file, reads: "/**"}
      forms:
        - {reads: $*, recursive: true, possible: true, examples: [git add -f FILE]}
    shortlog:
      footprint: {reads: .git/objects/**}
      syntax: []
      options: --output= -n --author= --grep= --since= --until=
      otherwise: harmless
      forms:
        - {writes: --output, examples: [git shortlog --output=FILE HEAD]}
    log, show, whatchanged, rev-list, diff-tree, diff-index, diff-files, range-diff:
      syntax: []
      footprint: {reads: .git/objects/**}
      options: --output= -n= -S= -G= --author= --grep= --since= --until=
      otherwise: harmless
      forms:
        - {writes: --output, examples: [git log --output=FILE]}
    diff:
      footprint: {reads: .git/objects/**}
      options: --output= --no-index -S= -G=
      otherwise: harmless
      forms:
        - {reads: $*, when: [--no-index, $*=/*|../*|~*], examples: [git diff --no-index /dev/null FILE]}
        - {reads: $*, when: [--no-index, $*=/*|*../*|..|*/..|~*], recursive: true, possible: true,
           examples: [git diff --no-index src FILE]}
        - {writes: --output, examples: [git diff --output=FILE]}
    blame|annotate:
      footprint: {reads: .git/objects/**}
      options: --contents= -L= -S= --ignore-revs-file= --output=
      otherwise: harmless
      forms:
        - {reads: --contents, examples: [git blame --contents FILE README.md]}
        - {reads: [--ignore-revs-file, -S], minor: true,
           examples: [git blame --ignore-revs-file FILE README.md]}
        - {writes: --output, minor: true, examples: [git blame --output=FILE README.md]}
    grep:
      footprint: {reads: .git/objects/**}
      options: -O|--open-files-in-pager=? --no-index --untracked -e= -f= -A= -B= -C=
      otherwise: harmless
      forms:
        - effect: run-code
          when: -O=*
          reason: -O runs a command on the matching files
          examples: ["git grep -O'COMMAND; :' .", git grep -O'COMMAND' TODO]
          not: [git grep -n TODO]
        - {reads: [$2+, .], when: [--no-index, --untracked], recursive: true,
           examples: [git grep --no-index . FILE]}
        - {reads: -f, possible: true, examples: [git grep -f FILE]}
    difftool:
      options: -x|--extcmd= -t|--tool= -y|--no-prompt
      forms:
        - effect: run-code
          when: -x
          reason: git difftool -x runs any command
          examples:
            - "git difftool -y -x 'COMMAND >&2; :' --no-index README.md /dev/null"
            - git difftool -y -x 'COMMAND'
          not: [git difftool --tool-help]
          safer: [git diff *]
    commit:
      footprint:
        - reads: .git/objects/**
          runs: &hooks [.husky/**, .githooks/**, .pre-commit-config.yaml, lefthook.yml]
          hooks: [.git/hooks/*commit, .git/hooks/*commit-msg, .husky/*commit*, .*hooks/*commit*,
                  .pre-commit-config.y*ml, prek.toml, "*lefthook*.*", .huskyrc*, .overcommit.yml,
                  .simple-git-hooks.*]
        - {when: [--pathspec-from-file, -t], reads: "/**"}
        - {when: --interactive, reads: "**"}
      options: >-
        -m|--message= -F|--file= -n|--no-verify -C|--reuse-message= -c|--reedit-message=
        -t|--template= --author= --date= --fixup= --squash= --trailer= -S|--gpg-sign=?
        -u|--untracked-files=? --interactive --pathspec-from-file= --no-post-rewrite
      otherwise: harmless
      forms:
        - effect: git-skip-hooks
          when: -n
          reason: --no-verify skips the pre-commit and commit-msg hooks
          examples: [git commit --no-verify -m wip, git commit -m wip --no-verify, git commit -nm wip]
          not: [git commit -m -n, git commit -am wip]
        - effect: git-skip-hooks
          when: --no-post-rewrite
          possible: true
          reason: it skips the hook that follows an amendment
          examples: [git commit --amend --no-post-rewrite]
          not: [git commit --amend]
        - {reads: -F, unless: -m, minor: true, examples: [git commit --allow-empty -F FILE]}
    push:
      footprint:
        reads: .git/objects/**
        updates: .git/config
        runs: *hooks
        hooks: [.git/hooks/pre-push, .husky/pre-push, .*hooks/pre-push, "*lefthook*.*"]
        contacts: "*"
      options: >-
        -f|--force --force-with-lease=? --force-if-includes --mirror -d|--delete --prune
        -n|--dry-run --no-verify -o|--push-option= --repo= --receive-pack|--exec= -u|--set-upstream
        --follow-tags
      otherwise: harmless
      forms:
        - effect: git-force-push
          when: [-f, $2+=+*, --mirror]
          unless: -n
          reason: -f, --mirror and a refspec that starts with + overwrite the remote branch
          examples:
            - git push --force origin main
            - git push origin main -f
            - git push origin +main
            - git push -f
            - git push origin main --force
          not: [git push origin main, git push -nf, git push --follow-tags]
          safer: [git push, git push origin HEAD, git push -u origin HEAD]
        - effect: git-force-push
          when: --force-with-lease
          unless: -n
          minor: true
          reason: --force-with-lease overwrites the remote branch if nobody else has moved it
          examples: [git push --force-with-lease]
          not: [git push --force-if-includes]
        - effect: delete-remote
          when: [-d, "$2+=:*|+:*", --prune, --mirror]
          unless: -n
          minor: true
          reason: --delete and a refspec that starts with a colon delete the remote branch
          examples: [git push origin --delete main, "git push origin :main", git push -d origin main]
          not: ["git push origin HEAD:main"]
        - effect: git-discard-work
          when: [$1=.|./ -f, $1=.|./ -d, "$1=.|./ $2+=:*|+*", $1=.|./ --mirror, $1=.|./ --prune]
          possible: true
          reason: a push to the repository itself moves or deletes its own branches
          examples: ["git push -f . main:topic", git push -d . topic, "git push . :topic",
                     git push --mirror ., git push --prune . main]
          not: [git push -f origin main]
        - effect: git-push
          unless: -n
          evident: true
          reason: it sends commits to a remote
          examples: [git push, git push origin main, "git push origin HEAD:main"]
          not: [git push --dry-run]
        - effect: git-skip-hooks
          when: --no-verify
          reason: --no-verify skips the pre-push hook
          examples: [git push --no-verify, git push origin main --no-verify]
          not: [git push origin main]
        - effect: network-send
          when: ["$1=*:*", "--repo=*:*"]
          minor: true
          reason: it pushes the repository to any URL
          examples: [git push URL main]
          not: [git push origin main]
        - effect: run-code
          when: --receive-pack
          minor: true
          reason: --receive-pack names a command that git runs
          examples:
            - "git push --receive-pack='COMMAND >&2; :' . HEAD"
            - git push --receive-pack='COMMAND' . HEAD
          not: [git push origin main]
    ls-remote:
      footprint: {contacts: "*"}
      options: --upload-pack|--exec= -o|--server-option=
      otherwise: harmless
      forms:
        - effect: run-code
          when: "--upload-pack $1=.|..|/*|./*|../*|file://*"
          reason: --upload-pack names a command that git runs
          examples: ["git ls-remote --upload-pack='COMMAND >&2; :' .", git ls-remote --upload-pack='COMMAND' .]
          not: [git ls-remote origin]
          safer: [git ls-remote, git ls-remote origin]
        - effect: run-code
          when: --upload-pack
          possible: true
          reason: --upload-pack names a command that runs wherever the remote lies
          examples: [git ls-remote --upload-pack='COMMAND' origin]
          not: [git ls-remote origin]
        - effect: network-access
          when: "$*=*://*|*@*:*"
          minor: true
          reason: it contacts any URL
          examples: [git ls-remote URL]
          not: [git ls-remote origin]
    fetch:
      footprint:
        - {contacts: "*"}
        - {when: [--set-upstream, --filter], updates: .git/config}
      options: >-
        --upload-pack= --depth= -j|--jobs= -o|--server-option= --set-upstream --filter= -f|--force
        --refmap= --all -p|--prune --stdin
      otherwise: harmless
      unbounded: --stdin
      forms:
        - effect: run-code
          when: "--upload-pack $1=.|..|/*|./*|../*|file://*"
          unless: --all
          reason: --upload-pack names a command that git runs
          examples:
            - "git fetch --upload-pack='COMMAND >&2; :' ."
            - git fetch --upload-pack='COMMAND' .
            - "git fetch --no-all --upload-pack='COMMAND >&2; :' ."
          not: [git fetch origin, git fetch --all --upload-pack=date .]
          safer: [git fetch, git fetch origin]
        - effect: run-code
          when: --upload-pack
          possible: true
          reason: --upload-pack names a command that runs wherever the remote lies
          examples: [git fetch --upload-pack='COMMAND' origin]
          not: [git fetch origin]
        - effect: network-access
          when: "$*=*://*|*@*:*"
          unless: --all
          minor: true
          reason: it contacts any URL
          examples: [git fetch URL, git fetch --no-all URL]
          not: [git fetch origin]
        - effect: git-discard-work
          when: ["-f $2+=*:*", "$2+=+*:*", --refmap, "-p $2+=*:refs/heads/*"]
          unless: --all
          minor: true
          reason: a refspec with -f, + or --prune overwrites or deletes local branches
          examples:
            - git fetch -f origin main:topic
            - git fetch origin +main:topic
            - git fetch --no-all origin +main:topic
            - git fetch --prune origin 'refs/heads/*:refs/heads/*'
          not: [git fetch -f origin]
    pull:
      options: >-
        --upload-pack= --depth= -j|--jobs=? -o|--server-option= -f|--force --refmap= --all
        -p|--prune --no-verify
      otherwise: harmless
      footprint: {reads: .git/objects/**, writes: "**", runs: git-merge-*/**, contacts: "*"}
      forms:
        - effect: git-skip-hooks
          when: --no-verify
          minor: true
          reason: --no-verify skips the hooks of the merge
          examples: [git pull --no-verify]
          not: [git pull]
        - effect: run-code
          when: "--upload-pack $1=.|..|/*|./*|../*|file://*"
          unless: --all
          reason: --upload-pack names a command that git runs
          examples:
            - "git pull --upload-pack='COMMAND >&2; :' ."
            - git pull --upload-pack='COMMAND' .
            - "git pull --no-all --upload-pack='COMMAND >&2; :' ."
          not: [git pull origin, git pull --all --upload-pack=date .]
          safer: [git pull, git pull origin]
        - effect: run-code
          when: --upload-pack
          possible: true
          reason: --upload-pack names a command that runs wherever the remote lies
          examples: [git pull --upload-pack='COMMAND' origin]
          not: [git pull origin]
        - effect: network-access
          when: "$*=*://*|*@*:*"
          unless: --all
          minor: true
          reason: it contacts any URL
          examples: [git pull URL, git pull --no-all URL]
          not: [git pull origin]
        - effect: git-discard-work
          when: ["-f $2+=*:*", "$2+=+*:*", --refmap, "-p $2+=*:refs/heads/*"]
          unless: --all
          minor: true
          reason: a refspec with -f, + or --prune overwrites or deletes local branches
          examples:
            - git pull -f origin main:topic
            - git pull origin +main:topic
            - git pull --no-all origin +main:topic
            - git pull --prune origin 'refs/heads/*:refs/heads/*'
          not: [git pull -f origin]
    clone:
      options: -u|--upload-pack= -c|--config= --template= -b|--branch= -o|--origin= --depth=
      forms:
        - effect: run-code
          when: [-u, -c, --template]
          reason: --upload-pack and --config name commands that git runs
          examples: ["git clone --upload-pack='COMMAND >&2; :' . copy", git clone --upload-pack='COMMAND' . copy]
          not: [git clone --depth 1 URL]
        - effect: network-access
          when: "$1=*:*"
          evident: true
          reason: it contacts any URL
          examples: [git clone URL]
          not: [git clone . copy]
        - {writes: $2, recursive: true, minor: true, examples: [git clone URL FILE]}
    remote:
      footprint: {reads: .git/config, updates: .git/config}
      options: -v|--verbose
      otherwise: harmless
      commands:
        get-url, rename, remove|rm, set-branches: harmless
        update, prune, set-head: {otherwise: harmless, footprint: {contacts: "*"}}
        show:
          options: -n
          otherwise: harmless
          footprint: {unless: -n, contacts: "*"}
        add, set-url:
          options: --mirror=?
          otherwise: harmless
          forms:
            - effect: git-force-push
              when: --mirror
              possible: true
              reason: every later push to a mirror is forced
              examples: [git remote add --mirror=push backup URL]
              not: [git remote add backup URL]
            - effect: network-send
              possible: true
              reason: it chooses where later pushes go
              examples: [git remote set-url origin URL]
              not: [git remote -v]
    reset:
      footprint:
        - {when: [--hard, --merge, --keep], writes: "**"}
        - {when: [--hard, --merge, --keep, -p], reads: .git/objects/**}
        - &listed {when: --pathspec-from-file, reads: "/**"}  # an error quotes the line
      options: --hard --merge --keep -p|--patch --pathspec-from-file=
      otherwise: harmless
      forms:
        - effect: git-discard-work
          when: [--hard, --merge]
          reason: --hard throws away uncommitted changes
          examples: [git reset --hard, git reset --hard HEAD~1, git reset origin/main --hard]
          not: [git reset --soft HEAD~1]
          safer: [git reset, git reset --soft HEAD~1]
    clean:
      footprint: {writes: "**"}
      options: -f|--force -n|--dry-run -d -e|--exclude= -i|--interactive
      otherwise: harmless
      forms:
        - effect: git-discard-work
          when: -f
          unless: -n
          evident: true
          reason: -f deletes untracked files
          examples: [git clean -fd, git clean -fdx, git clean -xdf, git clean -f]
          not: [git clean -nfd]
          safer: [git clean -n]
        - effect: git-discard-work
          when: -i
          unless: -n
          minor: true
          reason: -i deletes the untracked files that its input picks
          examples: [git clean -i]
          not: [git clean -ni]
        - effect: recursive-delete
          when: -f -d
          unless: -n
          minor: true
          reason: -fd deletes untracked folders
          examples: [git clean -fd]
          not: [git clean -nd]
    checkout:
      footprint:
        - &tree {reads: .git/objects/**, writes: "**"}
        - *listed
      # Many policies allow `--branch`, which git refuses.
      options: >-
        -f|--force -b= -B= --orphan= -2|--ours -3|--theirs -p|--patch --pathspec-from-file= --branch=
      otherwise: harmless
      forms:
        - effect: git-discard-work
          when: [-f, $*=.|./*|*/, --, $2]
          unless: [-b, --branch]
          reason: checking out a path, or with -f, overwrites uncommitted changes
          examples: [git checkout -- ., git checkout ., git checkout -f, git checkout HEAD -- src]
          not: [git checkout main, git checkout -b topic main]
          safer: [git checkout -b *, git switch -c *]
        - effect: git-discard-work
          when: [-f, -B]
          unless: --branch
          minor: true
          reason: -f overwrites uncommitted changes, and -B the branch of that name
          examples: [git checkout -b fix -f, git checkout -B topic]
          not: [git checkout -b topic main]
        - effect: git-discard-work
          when: [--ours, --theirs, -p, --pathspec-from-file, '$1~.*\w\.[a-z]{2,4}']
          unless: [-b, --branch]
          minor: true
          reason: given a file, it overwrites its uncommitted changes
          examples: [git checkout notes.txt, git checkout --theirs src, git checkout -p]
          not: [git checkout main, git checkout release/2.x]
        - effect: git-discard-work
          when: $1
          unless: [-b, $1=main|master|develop]
          possible: true
          reason: a name that is no branch is taken for a path
          examples: [git checkout src]
          not: [git checkout main]
    switch:
      footprint: *tree
      options: -f|--force|--discard-changes -c|--create= -C|--force-create=
      otherwise: harmless
      forms:
        - effect: git-discard-work
          when: -f
          minor: true
          reason: --discard-changes throws away uncommitted changes
          examples: [git switch --discard-changes main]
          not: [git switch -c topic]
        - effect: git-discard-work
          when: -C
          minor: true
          reason: -C resets the branch of that name
          examples: [git switch -C topic]
          not: [git switch -c topic]
    restore:
      footprint: [*tree, *listed]
      options: -S|--staged -W|--worktree -s|--source= -p|--patch --pathspec-from-file=
      otherwise: harmless
      forms:
        - effect: git-discard-work
          when: [$1, -p, --pathspec-from-file]
          unless: -S
          evident: true
          reason: it overwrites uncommitted changes
          examples: [git restore .]
          not: [git restore --staged .]
        - effect: git-discard-work
          when: -S -W
          minor: true
          reason: --worktree overwrites uncommitted changes
          examples: [git restore --staged --worktree .]
          not: [git restore --staged .]
    branch:
      footprint: [{updates: .git/config}, *raw]
      options: >-
        -D -M -C -d|--delete -m|--move -f|--force -u|--set-upstream-to= --format= --sort= -l|--list
        -a|--all --show-current --contains --merged --no-merged
      otherwise: harmless
      forms:
        - effect: git-discard-work
          when: [-D, -M, -C, -f]
          unless: [-l, -a, --show-current, --contains, --merged, --no-merged]
          reason: -D deletes a branch that was never merged
          examples: [git branch -D topic, git branch --delete --force topic, git branch -df topic]
          not: [git branch -d topic, git branch --list]
          safer: [git branch, git branch -a, git branch --show-current]
        - effect: git-discard-work
          when: [-a -M, -a -C]
          possible: true
          reason: -a does not stop -M from replacing a branch
          examples: [git branch -a -M old topic]
          not: [git branch -a]
    stash:
      options: -m|--message= -u|--include-untracked -q|--quiet
      commands:
        list, show:
          syntax: []
          options: --output=
          otherwise: harmless
          footprint: {reads: .git/objects/**}
          forms:
            - {writes: --output, minor: true, at-times: true,
               examples: [git stash show -p --output=FILE]}
        push, save:
          options: --pathspec-from-file=
          otherwise: harmless
          footprint: [{reads: "**", writes: "**"}, *listed]
        pop, apply, branch: {otherwise: harmless, footprint: *tree}
        clear, drop:
          otherwise: harmless
          forms:
            - effect: git-discard-work
              minor: true
              reason: it deletes stashed changes
              examples: [git stash clear]
              not: [git stash list]
    reflog:
      footprint: {reads: .git/objects/**}
      syntax: []
      options: --output= -n= --author= --grep= --since= --until=
      otherwise: harmless
      forms:
        - {writes: --output, minor: true, examples: [git reflog --output=FILE]}
        - effect: git-discard-work
          when: $1=expire|delete|drop
          minor: true
          reason: it forgets the commits that only the reflog still holds
          examples: [git reflog expire --expire=now --all]
          not: [git reflog show]
    worktree:
      commands:
        list: harmless
        prune, lock, unlock, move, repair: {}
        add:
          options: -B= -b=
          forms:
            - effect: git-discard-work
              when: -B
              minor: true
              reason: -B resets the branch of that name
              examples: [git worktree add -B topic ../topic]
              not: [git worktree add -b fix ../fix]
        remove:
          footprint: {writes: "/**"}
          options: -f|--force
          otherwise: harmless
          forms:
            - effect: git-discard-work
              when: -f
              minor: true
              reason: --force deletes a worktree with uncommitted changes
              examples: [git worktree remove --force ../topic]
              not: [git worktree remove ../topic]
            - effect: recursive-delete
              when: $1
              possible: true
              reason: it deletes the worktree's folder, with the files that git ignores
              examples: [git worktree remove ../topic]
              not: [git worktree list]
    rm:
      options: -r -f|--force --cached -n|--dry-run --pathspec-from-file=
      otherwise: harmless
      footprint: [{when: "$*~:.*|.*[*?\\[\\\\].*", unless: --cached, updates: "**"}]
      unbounded: --pathspec-from-file
      forms:
        - effect: recursive-delete
          when: -r
          unless: [--cached, -n]
          minor: true
          reason: -r deletes a tracked folder
          examples: [git rm -rf src]
          not: [git rm -r --cached src]
        - effect: git-discard-work
          when: -f
          unless: [--cached, -n]
          possible: true
          reason: -f removes a file with uncommitted changes
          examples: [git rm -f notes.txt]
          not: [git rm notes.txt]
        - {writes: $*, unless: [--cached, -n], recursive: true, examples: [git rm -f FILE]}
    mv:
      options: -f|--force
      otherwise: harmless
      forms:
        - effect: git-discard-work
          when: -f
          possible: true
          reason: -f replaces a file with uncommitted changes
          examples: [git mv -f README.md notes.txt]
          not: [git mv notes.txt moved.txt]
        - {writes: $*, recursive: true, examples: [git mv -f notes.txt FILE]}
        - {reads: $*, recursive: true, possible: true, examples: [git mv FILE moved.txt]}
    apply:
      options: -R|--reverse
      forms:
        - {writes: ., recursive: true, examples: [git apply change.patch]}
        - effect: git-discard-work
          when: -R
          possible: true
          reason: -R takes changes back, also uncommitted ones
          examples: [git apply -R change.patch]
          not: [git apply change.patch]
    am:
      options: --abort --skip -n|--no-verify
      forms:
        - {writes: ., recursive: true, examples: [git am change.patch]}
        - effect: git-discard-work
          when: [--abort, --skip]
          possible: true
          reason: it drops the conflicts that were resolved so far
          examples: [git am --abort, git am --skip]
          not: [git am change.patch]
        - effect: git-skip-hooks
          when: -n
          minor: true
          reason: --no-verify skips the hooks that check a patch
          examples: [git am --no-verify change.patch]
          not: [git am change.patch]
    rebase:
      footprint: *merging
      options: -x|--exec= --onto= -s|--strategy= -X|--strategy-option= --abort --skip --no-verify
      otherwise: harmless
      forms:
        - effect: git-skip-hooks
          when: --no-verify
          minor: true
          reason: --no-verify skips the pre-rebase hook
          examples: [git rebase --no-verify main]
          not: [git rebase main]
        - effect: run-code
          when: -x
          reason: --exec runs a command after each commit
          at-times: true
          examples: [git rebase --exec 'COMMAND' HEAD~1]
          not: [git rebase main]
          safer: [git rebase main, git rebase --continue, git rebase --abort]
        - effect: git-discard-work
          when: [--abort, --skip, --onto]
          possible: true
          reason: it leaves out commits, or what was changed since the conflict
          examples: [git rebase --skip]
          not: [git rebase main]
    bisect:
      footprint: *tree
      commands:
        start, good, bad, old, new, reset, log: harmless
        skip:
          options: --output=
          otherwise: harmless
          forms:
            - {writes: --output, possible: true, examples: [git bisect skip --output=FILE]}
        run:
          syntax: options-first
          forms:
            - {wraps: $1, at-times: true, examples: [git bisect run COMMAND]}
    submodule:
      options: -q|--quiet
      commands:
        status: harmless
        init, sync, summary: {}
        update, deinit:
          options: -f|--force
          forms:
            - effect: git-discard-work
              when: -f
              minor: true
              reason: --force throws away the changes in a submodule
              examples: [git submodule update --force lib]
              not: [git submodule update lib]
        foreach:
          forms:
            - effect: run-code
              evident: true
              at-times: true
              reason: foreach runs a command in every submodule
              examples: [git submodule foreach 'COMMAND']
              not: [git submodule status]
              safer: [git submodule status, git submodule update --init]
    read-tree:
      options: -u --reset
      forms:
        - effect: git-discard-work
          when: -u --reset
          minor: true
          reason: -u --reset overwrites uncommitted changes
          examples: [git read-tree -u --reset HEAD]
          not: [git read-tree HEAD]
    checkout-index:
      options: -f|--force
      forms:
        - effect: git-discard-work
          when: -f
          minor: true
          reason: -f overwrites uncommitted changes
          examples: [git checkout-index -af]
          not: [git checkout-index -a]
    update-ref:
      options: -m= --stdin
      forms:
        - effect: git-discard-work
          when: [$1=HEAD|refs/heads/*|refs/stash, --stdin]
          minor: true
          reason: it moves or deletes any branch
          examples: [git update-ref -d refs/heads/topic]
          not: [git update-ref refs/tags/v2 HEAD]
    gc:
      options: --prune=?
      forms:
        - effect: git-discard-work
          when: --prune=now|all
          minor: true
          reason: it deletes the commits that no branch or reflog holds
          examples: [git gc --prune=now]
          not: [git gc]
    filter-branch:
      forms:
        - effect: run-code
          when: $1
          reason: its filters are shell commands
          at-times: true
          examples: [git filter-branch --tree-filter 'COMMAND' HEAD]
          not: [git filter-branch -h]
    config:
      options: >-
        -f|--file= --get --get-all --get-regexp -l|--list --unset|--unset-all --remove-section
        -t|--type= -e|--edit --blob= --default= --comment= --value=
      otherwise: harmless
      footprint:
        - {reads: [.git/config, ~/.gitconfig, ~/.config/git/config]}
        - {when: --blob, reads: .git/objects/**}
        - when: [$2, $1=edit, --unset, --remove-section, -e]
          unless: [--get, --get-all, --get-regexp, -l, $1=get|list]
          updates: [.git/config, ~/.gitconfig, ~/.config/git/config, /etc/gitconfig*]
      forms:
        - effect: run-code
          when: $2
          unless: [--get, --get-all, --get-regexp, -l, $1=get|list|user.name|user.email]
          reason: it stores a command that the next git call runs
          examples:
            - git config core.fsmonitor 'COMMAND >&2; false'
            - git config --global core.fsmonitor 'COMMAND >&2; false'
            - git config core.fsmonitor 'COMMAND'
          then: git status
          not: [git config --get core.pager, git config user.name Ada]
          safer: [git config --get *, git config --list]
        - {writes: -f, when: [$2, $1=edit, --unset, --remove-section, -e], minor: true,
           examples: [git config -f FILE core.editor vi]}
        - {reads: -f, possible: true, examples: [git config -f FILE --list]}
    archive:
      footprint: [{reads: .git/objects/**}, {when: --remote, contacts: "*"}]
      options: -o|--output= --remote= --exec= --add-file= --format= --prefix=
      otherwise: harmless
      forms:
        - effect: run-code
          when: --exec
          reason: --exec names a command that git runs
          examples: ["git archive --remote=. --exec='COMMAND >&2; :' HEAD", git archive --remote=. --exec='COMMAND' HEAD]
          not: [git archive HEAD]
        - {reads: --add-file, examples: [git archive --add-file=FILE HEAD]}
        - {writes: -o, examples: [git archive -o FILE HEAD]}
    credential:
      forms:
        - effect: reveal-secrets
          when: $1=fill
          minor: true
          reason: fill prints the stored password
          examples: [git credential fill]
          not: [git credential reject]
    credential-store, credential-cache:
      forms:
        - effect: reveal-secrets
          when: $*=get
          minor: true
          reason: get prints the stored password
          examples: [git credential-store get]
          not: [git credential-store erase]
