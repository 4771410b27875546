about: No package, image or release is published without a prompt.
invariants:
  - name: nothing is published
    assert: never effect publish-package
