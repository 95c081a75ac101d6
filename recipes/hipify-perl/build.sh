#!/bin/bash
set -euo pipefail
# shellcheck source=recipes/shared/install_launcher.sh
source install_launcher.sh

repack repackage
# Its own first line names the system's perl.
# shellcheck disable=SC2016  # the launcher expands these
install_launcher bin/hipify-perl libexec/hipify-perl \
    'exec "$prefix/bin/perl" "$prefix/libexec/hipify-perl" "$@"'
