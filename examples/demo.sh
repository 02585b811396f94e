#!/bin/sh
# Asks about this checkout, and mines made-up logs, in a throw-away home. Run `make demo`.
set -eu
cd "$(dirname "$0")/.."
QC_HOME=$(mktemp -d)
export QC_HOME QC_SERVER=0
trap 'rm -rf "$QC_HOME"' EXIT

# Exit code 1 only means that qc leaves the prompt to the model.
show() {
    printf '\n$ qc'
    for word; do
        case $word in
        *' '*) printf ' "%s"' "$word" ;;
        *) printf ' %s' "$word" ;;
        esac
    done
    echo
    qc "$@" 2>&1 || [ $? = 1 ]
}

show ask "where did I mention stored formats?" --limit 2
show ask "when was obstacle_in_reach added"
show ask "who calls the function that masks an answer" --explain
show ask "which python version do we need, and how do I run the tests?" --limit 2
show mine examples/logs --map "/home/dev/qc=$PWD"
show brief "what happens if SQLite is too old?" --budget 900
show ask "make the miner redact more kinds of secrets" --limit 5
show audit --search redaction --limit 1
