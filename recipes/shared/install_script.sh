#!/bin/bash
# shellcheck source=recipes/shared/install_launcher.sh
source install_launcher.sh

# install_script COMMAND SCRIPT: bin/COMMAND, which runs SCRIPT in the prefix with its Python.
install_script() {
    install_launcher "bin/$1" "$2" "exec \"\$prefix/bin/python\" \"\$prefix/$2\" \"\$@\""
}
