"""The options with which a program counts as read-only, each found by asking the engine.

`-abc` lists short options. `=N` takes a number, `=F` a git format, and `=S` any word.
"""

_TABLE = """
base64: -Ddh --decode --help --ignore-garbage --version -bw=N --wrap=N -i=S
date: -IRu --debug --help --rfc-email --universal --utc --version -dr=S --date=S --reference=S
  --rfc-3339=S --iso-8601=S
docker inspect: -s --size -f=S --format=S --type=S
docker logs: -ft --details --follow --timestamps -n=S --since=S --tail=S --until=S
fd, fdfind: -01FHILVaghipqs --absolute-path --case-sensitive --fixed-strings --follow --full-path
  --glob --help --hidden --ignore-case --no-ignore --no-ignore-parent --no-ignore-vcs
  --no-require-git --one-file-system --print0 --prune --quiet --regex --show-errors
  --strip-cwd-prefix --version -dj=N --batch-size=N --exact-depth=N --max-depth=N --max-results=N
  --min-depth=N --threads=N -ESceot=S --and=S --base-directory=S --changed-before=S
  --changed-within=S --color=S --exclude=S --extension=S --format=S --hyperlink=S --ignore-file=S
  --max-buffer-time=S --owner=S --path-separator=S --search-path=S --size=S --type=S
file: -0Lbchiklnprsv --apple --brief --check-encoding --dereference --help --keep-going --list
  --mime --mime-encoding --mime-type --no-buffer --no-dereference --preserve-date --print0 --raw
  --special-files --version -F=S --exclude=S --exclude-quiet=S --separator=S
git blame: -CMeflnpstw --incremental --line-porcelain --porcelain --root --score-debug --show-email
  --show-name --show-number --show-stats --abbrev=N -L=S --ignore-rev=S --ignore-revs-file=S
git branch: -ailrv --abbrev=N --no-color --all --color --column --ignore-case --list --merged
  --no-merged --remotes --show-current --verbose --contains=S --no-contains=S --points-at=S --sort=S
git cat-file: -epst --batch-check
git config --get: -z --bool --bool-or-int --expiry-date --global --int --local --name-only --null
  --path --show-origin --show-scope --system --worktree --default=S --type=S
git describe: --always --broken --contains --dirty --exact-match --long --tags --abbrev=N
  --candidates=N --exclude=S --match=S
git diff: -BCDMRlpsu --binary --break-rewrites --cached --check --color --color-words --dirstat
  --exit-code --find-copies --find-copies-harder --find-renames --full-index --function-context
  --histogram --ignore-all-space --ignore-blank-lines --ignore-space-at-eol --ignore-space-change
  --irreversible-delete --minimal --name-only --name-status --no-color --no-ext-diff --no-index
  --no-renames --numstat --patch-with-stat --patience --pickaxe-all --pickaxe-regex --quiet
  --shortstat --staged --stat --summary --word-diff --abbrev=N --inter-hunk-context=N -GOS=S
  --diff-algorithm=S --diff-filter=S --relative=S --word-diff-regex=S
git for-each-ref: --count=N --contains=S --merged=S --no-contains=S --no-merged=S --points-at=S
  --sort=S --format=F
git grep: -EFGHLPchilnoqvw --and --basic-regexp --break --cached --color --count --extended-regexp
  --files-with-matches --files-without-match --fixed-strings --full-name --heading --ignore-case
  --invert-match --line-number --no-index --not --only-matching --or --perl-regexp --quiet
  --recurse-submodules --untracked --word-regexp -ABC=N --after-context=N --before-context=N
  --context=N --max-depth=N --threads=N -e=S
git log: -ps --abbrev-commit --all --ancestry-path --author-date-order --boundary --branches
  --cherry-mark --cherry-pick --color --date-order --decorate --dense --first-parent --follow
  --full-history --graph --left-right --merges --name-only --name-status --no-color --no-decorate
  --no-ext-diff --no-max-parents --no-merges --no-min-parents --no-patch --no-walk --numstat
  --oneline --patch --pickaxe-all --pickaxe-regex --relative-date --remotes --reverse --shortstat
  --simplify-merges --source --sparse --stat --tags --topo-order --walk-reflogs -n=N --max-age=N
  --max-count=N --min-age=N --skip=N -GS=S --after=S --author=S --before=S --committer=S --date=S
  --diff-filter=S --grep=S --since=S --until=S --format=F --pretty=F
git ls-files: -cdfikmostuvz --cached --debug --deleted --directory --eol --error-unmatch
  --exclude-standard --full-name --ignored --killed --modified --others --recurse-submodules --stage
  --unmerged --abbrev=N -Xx=S --exclude=S --exclude-from=S --exclude-per-directory=S
git ls-remote: -bhqt --exit-code --get-url --heads --quiet --refs --symref --tags
git merge-base: --all --fork-point --independent --is-ancestor --octopus
git reflog: --all --branches --decorate --graph --no-decorate --oneline --relative-date --remotes
  --tags -n=N --max-count=N --after=S --author=S --before=S --committer=S --date=S --grep=S
  --since=S --until=S
git remote: -v --verbose
git rev-list: --abbrev-commit --all --ancestry-path --branches --count --dense --first-parent
  --full-history --graph --merges --no-max-parents --no-merges --no-min-parents --oneline --remotes
  --reverse --source --sparse --tags --walk-reflogs -n=N --abbrev=N --max-age=N --max-count=N
  --max-parents=N --min-age=N --min-parents=N --skip=N --after=S --author=S --before=S --committer=S
  --grep=S --since=S --until=S --format=F
git rev-parse: --abbrev-ref --absolute-git-dir --git-common-dir --git-dir --is-bare-repository
  --is-inside-git-dir --is-inside-work-tree --is-shallow-repository --is-shallow-update
  --path-prefix --show-cdup --show-prefix --show-toplevel --symbolic --symbolic-full-name --verify
  --short=S
git shortlog: -cens --all --branches --committer --email --no-merges --numbered --remotes --summary
  --tags --after=S --author=S --before=S --group=S --since=S --until=S --format=F
git show: -mps --abbrev-commit --color --color-words --decorate --first-parent --graph --name-only
  --name-status --no-color --no-decorate --no-ext-diff --no-patch --numstat --oneline --patch
  --quiet --raw --relative-date --shortstat --stat --word-diff --date=S --diff-filter=S
  --word-diff-regex=S --format=F --pretty=F
git stash list: --all --branches --decorate --graph --no-decorate --oneline --relative-date
  --remotes --tags -n=N --max-count=N --date=S
git stash show: -ps --color --name-only --name-status --no-color --no-ext-diff --no-patch --numstat
  --patch --shortstat --stat --word-diff --abbrev=N --diff-filter=S --word-diff-regex=S
git status: -bsv --ahead-behind --branch --column --ignored --long --no-renames --porcelain --short
  --verbose -Mu=S --find-renames=S --ignore-submodules=S --untracked-files=S
git tag: -il --column --ignore-case --list --no-column -n=N --contains=S --merged=S --no-contains=S
  --no-merged=S --points-at=S --sort=S --format=F
git worktree list: -v --porcelain --verbose --expire=S
grep, egrep, fgrep: -EFGHILPRTUVZabchilnoqrsuvwxz --basic-regexp --binary --byte-offset --count
  --dereference-recursive --extended-regexp --files-with-matches --files-without-match
  --fixed-strings --help --ignore-case --initial-tab --invert-match --line-buffered --line-number
  --line-regexp --no-filename --no-group-separator --no-ignore-case --no-messages --null --null-data
  --only-matching --perl-regexp --quiet --recursive --silent --text --version --with-filename
  --word-regexp -ABCm=N --after-context=N --before-context=N --context=N --max-count=N -Ddef=S
  --binary-files=S --color=S --colour=S --devices=S --directories=S --exclude=S --exclude-dir=S
  --exclude-from=S --file=S --group-separator=S --include=S --label=S --regexp=S
help: -d
hostname: -AIVadfhisv --alias --all-fqdns --all-ip-addresses --domain --fqdn --help --ip-address
  --long --short --version
lsof: -CEFHKLNOPQRSTUVXabghilnorstvx -Acdekpu=S
man: -adfhkw --all --apropos --whatis -Ss=S
md5sum, sha1sum, sha256sum: -bctwz --binary --check --help --ignore-missing --quiet --status
  --strict --tag --text --version --warn --zero
netstat: -Lagilmnrsv -If=S
pgrep: -LVacfilnovwx --count --exact --full --help --ignore-case --inverse --lightweight --list-full
  --list-name --logpidfile --newest --oldest --version -FGOPUdgrstu=S --delimiter=S --euid=S
  --group=S --ns=S --nslist=S --older=S --parent=S --pgroup=S --pidfile=S --runstates=S --session=S
  --terminal=S --uid=S
ps: -AFHLNTVacdefjlmwy --deselect --forest --headers --help --no-headers --version --width=N
  -CGUgnpqstu=S --pid=S --quick-pid=S --sid=S --sort=S --tty=S --user=S
rg: -FHLSachilnoquvw --column --count --debug --files-with-matches --files-without-match
  --fixed-strings --follow --heading --help --hidden --ignore-case --invert-match --json
  --line-number --no-heading --no-ignore --only-matching --quiet --smart-case --stats --text
  --type-list --version --word-regexp -ABCdm=N --after-context=N --before-context=N --context=N
  --max-count=N --max-depth=N -Tefgt=S --color=S --glob=S --regexp=S --type=S --type-not=S
sort: -CMRVbcdfghimnrsuz --check --dictionary-order --general-numeric-sort --help
  --human-numeric-sort --ignore-case --ignore-leading-blanks --ignore-nonprinting --merge
  --month-sort --numeric-sort --random-sort --reverse --stable --unique --version --version-sort
  --zero-terminated --batch-size=N --parallel=N -Skt=S --buffer-size=S --field-separator=S --key=S
  --sort=S
ss: -046EHMOSVZabdehilmnopstuwxz --all --bpf --cgroup --context --contexts --dccp --events
  --extended --help --inet-sockopt --info --ipv4 --ipv6 --listening --memory --mptcp --no-header
  --numeric --oneline --options --packet --processes --raw --sctp --summary --tcp --tipc --tipcinfo
  --tos --udp --unix --version --vsock -Af=S --family=S --query=S --socket=S
tput: -Vx -T=S
tree: -ACDFJNQSUXacdfghilnpqrstuvx --device --dirsfirst --du --fflinks --filesfirst --fromfile
  --fromtabfile --gitignore --help --hyperlink --ignore-case --info --inodes --matchdirs --metafirst
  --nolinks --noreport --prune --si --version -L=N --filelimit=N -HIPT=S --authority=S --charset=S
  --gitfile=S --hintro=S --houtro=S --infofile=S --scheme=S --sort=S --timefmt=S
xargs: -0rtx -LPn=N -d=S
"""

OPTIONS = {
    command: options
    for commands, _, options in (
        row.partition(":") for row in _TABLE.replace("\n ", "").split("\n")
    )
    for command in commands.split(", ")
    if command
}
