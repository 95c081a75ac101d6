#!/usr/bin/env bash
# Prints the URL of the published channel, or nothing if there is none yet.
# A pull request from a fork gets no variables, so the last two places need none.
set -euo pipefail

# 0 if it has an index, 1 if it has none, 2 if there is no telling.
probe() {
    local subdir status
    for subdir in noarch linux-64; do
        status=$(curl --silent --location --retry 3 --max-time 60 --output /dev/null \
            --write-out '%{http_code}' --url "${1%/}/$subdir/repodata.json") || return 2
        [ "$status" != 200 ] || return 0
        [ "$status" = 404 ] || return 2
    done
    return 1
}

if [ -n "${CHANNEL_URL-}" ]; then
    printf '%s\n' "$CHANNEL_URL"
    exit
fi

releases=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download
probe "$releases" && found=0 || found=$?
if ((found == 0)); then
    printf '%s\n' "$releases"
    exit
elif ((found == 2)); then
    # To go on would build everything again, with other bytes than the published ones.
    echo "::error::Cannot tell whether $releases holds a channel. Fix: run this job again." >&2
    exit 1
fi

setting=$(tr -d '\r' < conda_build_config.yaml |
    sed -nE "/^published_channel:/,/^ *-/s/^ *- *[\"']?([^\"' ]*).*/\1/p")
if [ -z "$setting" ]; then
    echo "No channel is published yet, so everything is built." >&2
elif probe "$setting"; then
    printf '%s\n' "$setting"
else
    echo "::warning::published_channel in conda_build_config.yaml cannot be read," \
        "so everything is built." >&2
fi
