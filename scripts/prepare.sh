# Sourced by the scripts, with $root set. `prepare [--dev] [--hardware]` sets up whatever is missing.
# shellcheck shell=sh disable=SC2154

prepare() {
    for python in python3 python3.11 python3.12 python3.13 python3.14 python; do
        if "$python" -IS -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            # Standard input and output belong to the command that follows.
            "$python" -I "$root/scripts/prepare.py" "$@" </dev/null >&2
            return
        fi
    done
    echo "Sayso needs Python 3.11 or later, and there is none on the PATH." >&2
    return 1
}
