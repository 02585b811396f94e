#!/bin/sh
# Mines the made-up logs into a throw-away home, then asks about this checkout. Run `make demo`.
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

show mine examples/logs --map "/home/dev/qc=$PWD"
show brief "what happens if SQLite is too old?" --budget 900
show ask "which file parses heredocs" --limit 3
show ask "where is IndexStore defined" --explain
show ask "make the miner redact more kinds of secrets" --limit 5
show audit --search redaction --limit 1
