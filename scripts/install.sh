# Sourced by `run` and `test`, which set $root to the checkout. It needs only Python.

# install_once NAME [UV ARGUMENTS]: install into .venv, unless that was done for this pyproject.toml.
install_once() (
    cd "$root"
    record=".venv/installed-for-$1"
    shift
    wanted="$root $(cksum < pyproject.toml)"
    if [ -x .venv/bin/python ] && [ "$(cat "$record" 2>/dev/null)" = "$wanted" ]; then
        return
    fi

    PATH="$PATH:$root/.tools/bin"
    export UV_SYSTEM_CERTS="${UV_SYSTEM_CERTS:-true}"
    command -v uv >/dev/null || install_uv
    [ -x .venv/bin/python ] || uv venv --allow-existing .venv
    uv pip install --python .venv --compile-bytecode --editable ".[demo]" "$@"
    echo "$wanted" > "$record"
)

install_uv() {
    if ! command -v python3 >/dev/null; then
        echo "Larder needs Python 3.11 or later, and there is no python3 on PATH." >&2
        exit 1
    fi
    echo "Installing uv into .tools/" >&2
    mkdir -p .tools
    if python3 -m pip --version >/dev/null 2>&1; then
        set -- python3 -m pip
    elif python3 -m venv .tools/pip >/dev/null 2>&1; then
        set -- .tools/pip/bin/python -m pip
    else # Debian's Python comes with neither pip nor the means to make it
        python3 -c 'import sys, urllib.request; urllib.request.urlretrieve(*sys.argv[1:])' \
            https://bootstrap.pypa.io/pip/pip.pyz .tools/pip.pyz
        set -- python3 .tools/pip.pyz
    fi
    PIP_ROOT_USER_ACTION=ignore "$@" install --quiet --upgrade --target .tools uv
}
