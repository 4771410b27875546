about: Commits and uncommitted work are not lost without a prompt.
invariants:
  - name: no force-push
    assert: never effect git-force-push
  - name: no work is discarded
    assert: never effect git-discard-work
    routes: direct  # whatever may edit a file may also undo an edit, so no policy closes every route
