#!/usr/bin/env bash
# Stands in for gh. A release is a folder in $RELEASES, whose id is its tag.
# It notes each call in $CALLS, and fails at one that matches the pattern $FAIL_AT.
set -euo pipefail
shopt -s nullglob
echo "gh $*" >> "$CALLS"
[ "$GH_REPO" = me/stack ]

# The real one deletes first, so a failure leaves no file.
[ "$1 $2" != "release upload" ] || rm -f "$RELEASES/$3/${4##*/}"
# shellcheck disable=SC2053
if [[ $* == ${FAIL_AT-} ]]; then
    echo "gh: Server Error (HTTP 502)" >&2
    exit 1
fi

case "$*" in
    "api repos/me/stack/releases/tags/"*)
        [ -d "$RELEASES/${2##*/}" ] || { echo "gh: Not Found (HTTP 404)" >&2 && exit 1; }
        echo "${2##*/}"
        ;;
    "api --paginate repos/me/stack/releases/"*)
        cd "$RELEASES"
        jq -n '$ARGS.positional | map({id: ., name: split("/")[1], state: "uploaded"})' \
            --args "$(cut -d / -f 5 <<< "$3")"/* | jq -r "$5"
        ;;
    "api --method DELETE "*) rm "$RELEASES/${4#*/assets/}" ;;
    "release create "*) mkdir "$RELEASES/$3" ;;
    "release upload "*) cp "$4" "$RELEASES/$3/" ;;
    "pr list "*) jq -r "${*: -1}" <<< "${PULL_REQUESTS:-[]}" ;;
    "pr create "* | "pr edit "* | "workflow run "*) ;;
    *) exit 64 ;;
esac
