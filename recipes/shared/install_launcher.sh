#!/bin/bash
# install_launcher PATH FILE COMMAND: a program at PATH in the prefix, which runs the command with
# $prefix set. FILE is what it runs there.
install_launcher() {
    local up
    up=$(realpath -m --relative-to="$PREFIX/${1%/*}" "$PREFIX")
    { sed "s|@UP@|$up|g; s|@FILE@|$2|g" launcher.sh && echo "$3"; } |
        install -D -m 755 /dev/stdin "$PREFIX/$1"
}
