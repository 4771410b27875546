# Version control other than git, and tools that sit on git.

hg:
  syntax: abbreviated
  options: --config= -R|--repository= --cwd= -f|--force -C|--clean -a|--all
  forms:
    - effect: run-code
      when: --config~(alias|hooks|extensions|extdiff|pager|ui\.(ssh|editor)).*
      reason: --config sets an alias or hook for hg to run
      examples: [hg --config alias.x='!COMMAND' x, hg status --config hooks.pre-status='COMMAND']
      not: [hg status]
      safer: [hg status, hg diff, hg log]
    - effect: git-push
      when: $1=push
      evident: true
      reason: it sends commits to a remote
      examples: [hg push]
      not: [hg outgoing]
    - effect: git-discard-work
      when: [$1=revert|purge|strip, $1=update|up -C]
      minor: true
      reason: it throws away uncommitted changes
      examples: [hg update --clean]
      not: [hg update]

svn:
  options: --diff-cmd|--diff3-cmd|--editor-cmd= --config-option= -m|--message= -x|--extensions=
  forms:
    - effect: run-code
      when: [--diff-cmd, --config-option=*cmd=*|*tunnels*]
      minor: true
      reason: --diff-cmd names a program that svn runs
      examples: [svn diff --diff-cmd ./other.sh]
      not: [svn diff]
    - effect: delete-remote
      when: "$1=delete|del|rm|remove $2+=*://*|^/*"
      reason: given a URL it commits the deletion at once
      examples: [svn delete -m cleanup URL/svn/trunk]
      not: [svn delete old.txt]
      safer: [svn status *, svn diff, svn log *]
    - effect: change-remote
      when: $1=commit|ci|import
      evident: true
      reason: it commits to the server
      examples: [svn commit -m wip]
      not: [svn status]
    - effect: git-discard-work
      when: $1=revert
      minor: true
      reason: it throws away uncommitted changes
      examples: [svn revert -R .]
      not: [svn status]

jj:
  syntax: inherited
  options: -R|--repository= --config= --config-file= --tool= --no-pager --color= -V|--version
  evidence: {read: jj 0.40.0 help}
  forms:
    - effect: run-code
      when: [--config, --config-file, --tool=*/*]
      minor: true
      reason: --config and --tool name programs that jj runs
      examples: [jj diff --tool ./other.sh]
      not: [jj diff --git]
  commands:
    status|st, log, show, new, describe|desc, commit, root: {}
    diff:
      forms:
        - effect: run-code
          when: --tool --config=merge-tools.*
          reason: --tool and --config name any command to compare with
          examples:
            - jj diff --tool sh --config merge-tools.sh.diff-do-chdir=false --config 'merge-tools.sh.diff-args=["-c","COMMAND"]'
          not: [jj diff --git]
          safer: [jj diff, jj diff --stat]
    util:
      commands:
        exec:
          forms:
            - {wraps: [--, $1], examples: [jj util exec -- COMMAND], safer: [jj status, jj log *]}
    git:
      options: --dry-run
      forms:
        - effect: git-push
          when: $1=push
          unless: --dry-run
          evident: true
          reason: it sends commits to a remote
          examples: [jj git push]
          not: [jj git fetch]

pre-commit, prek, lefthook, husky, lint-staged:
  forms:
    - effect: run-project-code
      reason: it runs the hooks that the project configures
      examples: [pre-commit run]
      not: [git status]

act:
  forms:
    - effect: run-project-code
      reason: it runs the project's workflows in containers
      examples: [act push]
      not: [git status]

bd:
  commands:
    list, show, ready, blocked, stats, search: harmless
