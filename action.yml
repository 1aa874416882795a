name: sdkgen
description: Check a Pulumi provider's Python SDK, comment on its API changes, or check an upgrade of SDKs.

inputs:
  command:
    description: "`check`, `api` or `upgrade`."
    default: check
  schema:
    description: The provider's schema. `api` needs it, and `check` can take it from sdkgen.toml.
    default: ""
  sdk:
    description: For `check`, the SDK. It can come from sdkgen.toml.
    default: ""
  against:
    description: For `api`, the old side, such as `pulumi-acme==latest`. By default, the schema on the base branch.
    default: ""
  lock:
    description: For `upgrade`, a lock or requirements file to compare with that on the base branch.
    default: ""
  fail-on:
    description: For `api` and `upgrade`, the value of `--fail-on`. Under `never`, only an error fails the step.
    default: breaking
  comment:
    description: "For `api`, whether to comment on the pull request. It needs `pull-requests: write`."
    default: "true"
  args:
    description: Further arguments, split at white space.
    default: ""
  working-directory:
    description: The folder that paths start from.
    default: .
  token:
    description: The token that comments.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.13"
        update-environment: false

    # From the action's own checkout, so the ref after `@` pins the generator.
    - name: Install sdkgen
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        venv="$(mktemp -d "$RUNNER_TEMP/sdkgen.XXXXXX")"
        "$PYTHON" -m venv "$venv"
        programs="$venv/bin"
        [ -d "$programs" ] || programs="$venv/Scripts"
        "$programs/python" -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "sdkgen=$programs/sdkgen" >> "$GITHUB_OUTPUT"

    - name: Run sdkgen
      id: run
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SDKGEN: ${{ steps.install.outputs.sdkgen }}
        COMMAND: ${{ inputs.command }}
        SCHEMA: ${{ inputs.schema }}
        SDK: ${{ inputs.sdk }}
        AGAINST: ${{ inputs.against }}
        LOCK: ${{ inputs.lock }}
        FAIL_ON: ${{ inputs.fail-on }}
        ARGS: ${{ inputs.args }}
      run: |
        stop() { echo "::error title=sdkgen::$1"; exit 2; }

        # Sets `base`, and fetches it if the checkout is shallow.
        find_base() {
          [ -n "$GITHUB_BASE_REF" ] || stop "There is no base branch outside a pull request. $1"
          base="origin/$GITHUB_BASE_REF"
          git rev-parse --quiet --verify "$base" > /dev/null ||
            git fetch --quiet --no-tags --depth=1 origin "+refs/heads/$GITHUB_BASE_REF:refs/remotes/$base"
        }

        read -r -d '' -a args <<< "$ARGS" || true
        gate=(--fail-on "$FAIL_ON")
        [ "$FAIL_ON" != never ] || gate=()
        status=0
        case "$COMMAND" in
          check)
            [ -n "$SCHEMA" ] || [ -z "$SDK" ] || stop "The input 'sdk' needs 'schema' beside it."
            "$SDKGEN" check ${SCHEMA:+"$SCHEMA"} ${SDK:+"$SDK"} --format github "${args[@]}" || status=$?
            ;;
          api)
            [ -n "$SCHEMA" ] || stop "The command 'api' needs the input 'schema'."
            if [ -z "$AGAINST" ]; then
              find_base "Give the input 'against'."
              AGAINST="$base:./$SCHEMA"
            fi
            report="$(mktemp "$RUNNER_TEMP/sdkgen-report.XXXXXX")"
            "$SDKGEN" diff "$AGAINST" "$SCHEMA" --api --format markdown -o "$report" "${gate[@]}" "${args[@]}" ||
              status=$?
            if [ "$status" -le 1 ]; then
              cat "$report" >> "$GITHUB_STEP_SUMMARY"
              echo "report=$report" >> "$GITHUB_OUTPUT"
            fi
            [ "$status" != 1 ] || echo "::error title=sdkgen::The API changes fail the gate. The job's summary has them."
            ;;
          upgrade)
            if [ -n "$LOCK" ]; then
              find_base "Give --from in the input 'args', in place of 'lock'."
              args+=(--from "$base:./$LOCK" --to "$LOCK")
            fi
            "$SDKGEN" upgrade --format github "${gate[@]}" "${args[@]}" || status=$?
            [ "$FAIL_ON/$status" != never/1 ] || status=0
            ;;
          *)
            stop "The input 'command' must be check, api or upgrade."
            ;;
        esac
        exit "$status"

    - name: Comment on the pull request
      id: comment
      if: ${{ !cancelled() && steps.run.outputs.report && inputs.comment == 'true' && github.event.pull_request.number }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        REPORT: ${{ steps.run.outputs.report }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        MARKER: "<!-- sdkgen ${{ inputs.working-directory }}/${{ inputs.schema }} ${{ inputs.against }} -->"
      run: |
        # Each later push replaces the comment. `set -e` does not hold in a function that is tested.
        comment() {
          issues="repos/$GITHUB_REPOSITORY/issues"
          ours='.[] | select(.body | startswith(env.MARKER))
            | select(.user.type == "Bot" or (.author_association | test("^(OWNER|MEMBER|COLLABORATOR)$"))) | .id'
          ids="$(gh api --paginate "$issues/$PULL_REQUEST/comments" --jq "$ours")" || return
          if [ -n "$ids" ]; then
            gh api --silent --method PATCH "$issues/comments/${ids%%$'\n'*}" --field "body=@$REPORT.comment"
          else
            gh api --silent --method POST "$issues/$PULL_REQUEST/comments" --field "body=@$REPORT.comment"
          fi
        }

        { printf '%s\n\n' "$MARKER"; cat "$REPORT"; } > "$REPORT.comment"
        comment || echo "::warning title=sdkgen::The token may not comment, as in a fork. The job's summary has the report."
