# shellcheck shell=bash disable=SC2154  # the launcher sets root, cache and real, the cache's own path
# Finds the user's conda client, or sets up micromamba with what the machine has.

micromamba_version=2.9.0
micromamba_file=linux-64/micromamba-$micromamba_version-0.tar.bz2
micromamba_sha256=8761c382127e6363bd9e0a2451aa3ef90d071a79133f736e2f759a3bf13040dd
# It knows conda-forge's address. 0.25 is the last release for Python 3.9.
rattler='py-rattler>=0.25,<0.27'

# The user's own comes first: it has their mirrors and certificates. Where conda or mamba is a
# shell function, only its variable reaches us.
find_client() {
    local name
    for name in micromamba mamba conda "${MAMBA_EXE-}" "${CONDA_EXE-}" "$cache/bin/micromamba"; do
        type -P -- "$name" && return
    done
}

# Each route leaves bin/micromamba in the current folder.
by_curl() {
    [[ ${ROCM_STACK_CONDA_FORGE-} == *://* ]] && type -P curl && touch tried || return
    # Not as an argument, where other users would see its login.
    curl --fail --silent --show-error --location --globoff --retry 2 --connect-timeout 30 \
        --speed-limit 1000 --speed-time 60 --output package --config - \
        <<< "url = \"${ROCM_STACK_CONDA_FORGE%/}/$micromamba_file\"" || return
    sha256sum --check <<< "$micromamba_sha256  package" && tar -xjf package bin/micromamba
}

# download PYTHON_COMMAND...
download() {
    "$@" -I "$root/scripts/launcher/download_client.py" "$micromamba_file" "$micromamba_sha256"
}

by_python() {
    local python pip
    for python in python3 python3.{14..9}; do
        type -P "$python" && "$python" -Ic 'import sys; sys.exit(sys.version_info < (3, 9))' && break
    done || return
    if [[ ${ROCM_STACK_CONDA_FORGE-} != *://* ]]; then
        pip=("$python" -m pip)
        if ! "${pip[@]}" --version; then
            "$python" -m venv venv || return
            pip=(venv/bin/python -m pip)
        fi
        touch tried
        PIP_USER=0 PIP_REQUIRE_VIRTUALENV=0 "${pip[@]}" install --no-cache-dir --no-compile --only-binary :all: \
            --target libraries "$rattler" || return
    fi
    touch tried
    download "$python"
}

by_uv() {
    type -P uv && touch tried || return
    download uv run --no-project --no-cache --python '>=3.9' --with "$rattler" python
}

by_pixi() {
    type -P pixi && touch tried || return
    mkdir -p bin
    # shellcheck disable=SC2016  # for the inner shell
    PIXI_CACHE_DIR=$PWD/pixi pixi exec --channel "${ROCM_STACK_CONDA_FORGE:-conda-forge}" \
        --spec "micromamba=$micromamba_version" -- bash -c 'cp "$(type -P micromamba)" bin'
}

# The command that gives this distribution a Python with pip.
pip_advice() {
    local ID='' ID_LIKE=''
    # shellcheck disable=SC1091
    source /etc/os-release 2> /dev/null || source /usr/lib/os-release 2> /dev/null || true
    case " $ID $ID_LIKE " in
        *" debian "* | *" ubuntu "*) echo "run 'sudo apt install python3-pip'" ;;
        *" fedora "* | *" rhel "*) echo "run 'sudo dnf install python3-pip'" ;;
        *" arch "*) echo "run 'sudo pacman -S python-pip'" ;;
        *suse*) echo "run 'sudo zypper install python313-pip'" ;;
        *) echo "install micromamba, or Python 3.9 or newer with pip" ;;
    esac
}

set_up_client() {
    local log=$cache/logs/client.log folder=$cache/tools/new-client route
    lock "$folder"
    [ ! -x "$cache/bin/micromamba" ] || return 0
    echo "No conda client is on PATH, so setting up micromamba (once; log: $log)" >&2
    rm -rf "$folder" "$log"
    mkdir -p "$folder" "$cache/bin"
    cd "$folder" || return
    for route in by_curl by_python by_uv by_pixi; do
        if { echo "== $route" && "$route" && bin/micromamba --version; } 2>&1 | redact >> "$log"; then
            # Alone, with no bundle of conda-forge's beside it, it trusts the machine's certificates.
            mv bin/micromamba "$cache/bin/micromamba"
            rm -rf "$folder"
            echo "micromamba is now at '$real/bin/micromamba'. It manages your environments too." >&2
            return
        fi
    done
    if [ -e tried ]; then
        rm -rf "$folder"
        check_space "$log"
        fail "Could not download micromamba from conda-forge." \
            "read $log, check the network, and run this again. Or put a conda client on PATH."
    fi
    rm -rf "$folder"
    fail "There is no conda client on PATH, and no pip, uv or pixi to get one with." \
        "$(pip_advice), then run this again."
}
