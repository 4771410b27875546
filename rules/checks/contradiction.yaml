summary: Two rules give the very same actions different decisions
severity: warning; error where a guard loses to an allow; info where a more personal file overrides it
why: |
  One of the two never takes effect, and a reader cannot tell which was meant. Rules are compared
  by what they match, so two spellings of one pattern count. The finding stands at the one that
  loses.
examples:
  - title: Two spellings of one prefix
    wrong:
      .claude/settings.json: |
        {
          "permissions": {
            "allow": ["Bash(go vet *)"],
            "deny": ["Bash(go vet:*)"]
          }
        }
    right:
      .claude/settings.json: |
        {"permissions": {"allow": ["Bash(go vet *)"]}}
