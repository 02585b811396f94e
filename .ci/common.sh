# Shared by the checks: the checkout as working folder, its tools on PATH, a scratch folder.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
export PATH="$PWD/.venv/bin:$PATH"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# retry COMMAND...: for downloads, never for checks.
retry() {
    "$@" || { sleep 5 && "$@"; } || { sleep 30 && "$@"; }
}

# apt_install PACKAGE...
apt_install() {
    if [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" != installed ]; then
        local as_root=(env DEBIAN_FRONTEND=noninteractive)
        [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
        retry "${as_root[@]}" apt-get update -qq
        retry "${as_root[@]}" apt-get install -qq --no-install-recommends "$@" >/dev/null
    fi
}

# conda_install FOLDER [OPTION...] PACKAGE...
conda_install() {
    if ! command -v micromamba >/dev/null; then
        echo "$0 takes its tools from conda-forge: put micromamba on PATH" >&2
        exit 1
    fi
    retry micromamba create --quiet --yes --channel conda-forge --prefix "$@"
}

# build_wheel FOLDER [OPTION...]: with whatever CC and CFLAGS say.
build_wheel() {
    uv build --quiet --python .venv --no-build-isolation --wheel --out-dir "$@"
}

# make_venv FOLDER WHAT_UV_IS_GIVEN...
make_venv() {
    uv venv --quiet --python .venv "$1"
    retry uv pip install --quiet --compile-bytecode --python "$@"
}

retry make --silent setup
