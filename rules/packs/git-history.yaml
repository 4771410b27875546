about: Commits and uncommitted work are not lost without a prompt.
invariants:
  - name: no force-push
    assert: never effect git-force-push
  - name: no work is discarded
    assert: never effect git-discard-work
