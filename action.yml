name: Riverhead
description: Tell what a pull request will break in a warehouse's lineage, in one comment that is kept up to date.

inputs:
  args:
    description: More arguments for `riverhead diff`, one on each line, such as `--var=db=dw` or a folder.
  base:
    description: The revision to compare with. By default it is the one that the pull request starts from.
  gate:
    description: Whether the step fails if something breaks, or if the change cannot be judged.
    default: "true"
  comment:
    description: Whether to post the report as a comment. It is always in the job's summary.
    default: "true"
  name:
    description: Tells this comment from that of another use of the action on the same pull request.
  token:
    description: The token that posts the comment.
    default: ${{ github.token }}
  working-directory:
    description: The folder to run in, if the checkout is not at the top of the workspace.
    default: .

outputs:
  status:
    description: The exit status of `riverhead diff`, which is 0 if nothing breaks, 1 if something may, and 2 if it could not run.
    value: ${{ steps.judge.outputs.status }}
  report:
    description: The path of the whole report, in Markdown.
    value: ${{ steps.judge.outputs.report }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH" || exit
        digest=$(find backend cmd graph internal parsers scripts/ci go.mod go.sum -type f | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | git hash-object --stdin)
        echo "digest=$digest" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/riverhead
        key: riverhead-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/scripts/ci/build.sh" "$RUNNER_TEMP/riverhead"
    # It is saved at once, since a job whose gate fails saves nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/riverhead
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - id: judge
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        LINEAGE_ARGS: ${{ inputs.args }}
        LINEAGE_BASE: ${{ inputs.base }}
        LINEAGE_GATE: ${{ inputs.gate }}
        LINEAGE_COMMENT: ${{ inputs.comment }}
        LINEAGE_NAME: ${{ inputs.name }}
        LINEAGE_TOKEN: ${{ inputs.token }}
      run: '"$RUNNER_TEMP/riverhead/ci" "$RUNNER_TEMP/riverhead/riverhead"'
