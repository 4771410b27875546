name: policylint
description: Lint and verify the permission policies of AI coding agents.
branding:
  icon: shield
  color: blue

inputs:
  command:
    description: check, prove or diff.
    default: check
  args:
    description: More arguments, separated by spaces.
    default: ""
  format:
    description: github, text, json, sarif or markdown.
    default: github
  output:
    description: A file for the report, in place of the log.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install policylint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        [ -x "$RUNNER_TEMP/policylint/bin/policylint" ] && exit
        "$PYTHON" -m venv "$RUNNER_TEMP/policylint"
        "$RUNNER_TEMP/policylint/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - name: Run policylint
      shell: bash
      # Inputs reach the script as variables, so that none of them is run as shell code.
      env:
        COMMAND: ${{ inputs.command }}
        ARGS: ${{ inputs.args }}
        FORMAT: ${{ inputs.format }}
        OUTPUT: ${{ inputs.output }}
        DOCS: ${{ github.action_repository && format('{0}/{1}/blob/{2}/docs', github.server_url, github.action_repository, github.action_ref) }}
      run: |
        read -r -d '' -a words <<< "$ARGS" || true
        export POLICYLINT_DOCS_URL="${POLICYLINT_DOCS_URL:-$DOCS}"
        [ -z "$OUTPUT" ] || exec > "$OUTPUT"
        "$RUNNER_TEMP/policylint/bin/policylint" "$COMMAND" --format "$FORMAT" "${words[@]}"
