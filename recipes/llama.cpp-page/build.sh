#!/bin/bash
set -euo pipefail

# Neither the network nor the user's settings: npm finds each package in its cache by checksum.
unset NODE_ENV "${!npm_config_@}" "${!NPM_CONFIG_@}"
export npm_config_offline=true npm_config_cache=$PWD/npm-cache npm_config_userconfig=$PWD/no-npmrc
export npm_config_audit=false npm_config_fund=false npm_config_update_notifier=false
mkdir tarballs
python -m tarfile -e page-packages tarballs
npm cache add ./tarballs/*.tgz

ui=$PWD/vendor/llama.cpp/ui
(cd "$ui/apps/chat" && npm ci && LLAMA_BUILD_NUMBER=$PKG_VERSION npm run build)
python "$RECIPE_DIR/licenses.py" "$ui" > licenses.txt

mkdir -p "$PREFIX/share/llama.cpp-page"
cp -r "$ui/apps/chat/dist" licenses.txt "$PREFIX/share/llama.cpp-page"
