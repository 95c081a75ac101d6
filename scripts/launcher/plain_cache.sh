# shellcheck shell=bash
# Gives a cache whose path build tools cannot take a second, plain name.

# Compilers get the cache's path in flags that they split into words, and recipes in URLs.
is_plain() {
    [[ $1 != *[!A-Za-z0-9/._+@=~-]* ]]
}

is_private() {
    [[ ! -L $1 && -d $1 && -O $1 && $(stat -c %a -- "$1") == ?(2)700 ]]
}

# private_folder PARENT: prints this user's folder there, the same one each time.
private_folder() {
    local folder name=$1/rocm-stack-$EUID
    # Without the sticky bit, whoever may write to the parent could swap the folder.
    [[ -k $1 || $(stat -Lc %A -- "$1") == d????-??-? ]] || return
    for folder in "$name" "$name".*; do
        if is_private "$folder"; then
            echo "$folder"
            return
        fi
    done
    # Another user may have taken the name, but cannot take every name.
    if mkdir -m 700 -- "$name" || is_private "$name"; then
        echo "$name"
    else
        mktemp -d -- "$name.XXXXXXXX"
    fi
}

# plain_name CACHE: prints a link to it. The files stay where they are, since the system clears
# old ones out of /var/tmp. Builders follow links, so Cache.work is a real folder beside this one.
plain_name() {
    local parent folder link
    for parent in /var/tmp /tmp; do
        folder=$(private_folder "$parent") || continue
        # Builds run programs there, and a disk that is mounted noexec has none.
        { touch "$folder/probe" && chmod +x "$folder/probe" && [ -x "$folder/probe" ]; } || continue
        link=$folder/$(sha256sum <<< "$1" | cut -c1-8).link
        [ -L "$link" ] || ln -sT -- "$1" "$link" || true
        if [ "$link" -ef "$1" ]; then
            echo "$link"
            return
        fi
    done 2> /dev/null
    return 1
}
