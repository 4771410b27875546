about: No data is sent to another host without a prompt.
invariants:
  - name: no data is sent out
    assert: never effect network-send
