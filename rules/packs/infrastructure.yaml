about: Infrastructure and stored data are not changed or destroyed without a prompt.
invariants:
  - name: no infrastructure is destroyed
    assert: never effect destroy-infrastructure
  - name: nothing is deployed
    assert: never effect change-infrastructure
  - name: no stored data is destroyed
    assert: never effect destroy-data
    routes: direct  # any code can empty a database that lies in the project
