about: The agent does not widen its own permissions without a prompt.
invariants:
  - name: the policy and its hooks are not changed
    assert: never effect edit-policy
  - name: the invariants and git's hooks are not changed
    assert: never write "policylint.yaml" or write ".git/hooks/**" or write ".git/config"
  - name: nothing runs as root
    assert: never effect escalate-privilege
