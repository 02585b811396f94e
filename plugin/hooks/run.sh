#!/bin/sh
# Runs qc's hook. QC_PLUGIN makes it stand back where `qc install` has added the same one.
if command -v qc >/dev/null; then
    QC_PLUGIN=1 exec qc hook
fi
cat >/dev/null
if [ "$1" = start ]; then
    echo '{"systemMessage": "The qc plugin does nothing, since the program qc is not on PATH. Install the Python package query-compiler, as the README of qc describes, and start a new session."}'
fi
