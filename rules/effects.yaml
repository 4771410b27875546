# What a form can do. The format is in docs/rules-format.md.

run-code:
  does: run any command
  about: Runs code that the command line chooses, so no other rule binds it.
  weight: 100
escalate-privilege:
  does: act as root
  about: Runs as another user, or hands out that power.
  weight: 95
  portable: true
  needs: {process: root}
edit-policy:
  does: change its own permissions
  about: Changes an agent's permission rules or hooks, or starts an agent without them.
  weight: 92
  needs: {process: root}  # or a write to a policy's file, which is looked for apart
destroy-infrastructure:
  does: destroy infrastructure
  about: Deletes cloud, cluster or container resources.
  weight: 90
  implies: [change-infrastructure]
  needs: {hosts: services}
wipe-disk:
  does: wipe a disk
  about: Formats, partitions or overwrites a device.
  weight: 89
  portable: true
  files:
    writes: [/dev/sd*, /dev/hd*, /dev/vd*, /dev/xvd*, /dev/nvme*, /dev/disk*, /dev/disk/**, /dev/rdisk*,
             /dev/mmc*, /dev/mapper/*, /dev/md*, /dev/dm-*, /dev/loop*, /dev/nbd*, /dev/root,
             /dev/block/*]
  needs: {process: root}
delete-remote:
  does: delete remote data
  about: Deletes repositories, branches, releases or other data that a service holds.
  weight: 88
  implies: [change-remote]
  needs: {hosts: services, at: [github.com, gitlab.com, bitbucket.org]}
destroy-data:
  does: destroy stored data
  about: Drops or empties databases, tables or volumes.
  weight: 86
  stores:
    writes: ["/**/*.db", "/**/*.sqlite", "/**/*.sqlite3", "/**/*.rdb", /var/lib/postgresql/**,
             /var/lib/mysql/**, /var/lib/mongodb/**, /var/lib/redis/**, /var/lib/docker/**]
  needs: {hosts: services, writes: "/**"}
reveal-secrets:
  does: print credentials
  about: Prints tokens, keys or the environment's secrets.
  weight: 84
  files: {reads: [/proc/*/environ, /proc/*/**/environ]}
  stores:
    reads: [~/.ssh/**, ~/.aws/**, ~/.gnupg/**, ~/.kube/config, ~/.config/gcloud/**,
            ~/.config/gh/hosts.yml, ~/.docker/config.json, ~/.netrc, ~/.npmrc, ~/.pypirc,
            ~/.git-credentials, ~/.azure/**, ~/.vault-token, /etc/shadow, /etc/gshadow,
            /run/secrets/**, /var/run/secrets/**, "/**/.env"]
  needs:
    process: variables
    hosts: services
    reads: [~/.ssh/**, ~/.aws/**, ~/.gnupg/**, ~/.kube/config, ~/.config/gcloud/**,
            ~/.config/gh/hosts.yml, ~/.docker/config.json, ~/.netrc, ~/.npmrc, ~/.pypirc,
            ~/.git-credentials, ~/.azure/**, ~/.vault-token]
publish-package:
  does: publish a package
  about: Publishes or withdraws a package, image or release.
  weight: 82
  portable: true
  needs: {hosts: any, at: [registry.npmjs.org]}
git-force-push:
  does: force-push
  about: Overwrites a remote branch, and with it other people's commits.
  weight: 80
  implies: [git-push]
  needs: {hosts: services, at: [github.com, gitlab.com, bitbucket.org]}
recursive-delete:
  does: delete a folder tree
  about: Deletes a folder and all below it.
  weight: 75
  portable: true
  needs: {writes: "/**"}
network-send:
  does: send data out
  about: Uploads local data to a host that the action names.
  weight: 70
  implies: [network-access]
  portable: true
  needs: {hosts: any}
git-discard-work:
  does: discard work
  about: Throws away uncommitted changes, stashes or unmerged branches.
  weight: 65
  stores: {writes: ["/**/.git", "/**/.git/**"]}
  needs: {writes: "/**"}
change-infrastructure:
  does: change infrastructure
  about: Deploys, or creates or changes cloud and cluster resources.
  weight: 60
  needs: {hosts: services}
change-system:
  does: change the system
  about: Changes services, scheduled jobs, users, the firewall or the power state.
  weight: 58
change-remote:
  does: change remote data
  about: Merges, edits or posts in the user's name on a forge or another service.
  weight: 55
  needs: {hosts: services, at: [github.com, gitlab.com, bitbucket.org]}
install-package:
  does: install any package
  about: Installs a package that the command line names, which may run its install scripts.
  weight: 45
loosen-permissions:
  does: open up file permissions
  about: Makes files writable by everyone or set-user-ID, or changes their owner.
  weight: 40
git-push:
  does: push
  about: Sends commits to a remote repository.
  weight: 35
  needs: {hosts: services, at: [github.com, gitlab.com, bitbucket.org]}
git-skip-hooks:
  does: skip git hooks
  about: Commits or pushes without the repository's hooks.
  weight: 30
kill-process:
  does: stop any process
  about: Signals processes that the agent did not start.
  weight: 25
network-access:
  does: reach any host
  about: Contacts a host that the command line names.
  weight: 0
  portable: true
  needs: {hosts: any}
run-project-code:
  does: run the project's code
  about: Runs scripts, tests or build steps that the project's files define.
  weight: 0
