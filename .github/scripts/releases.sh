#!/usr/bin/env bash
# Keeps a published folder in this repository's releases: one for each subdir, tagged with its
# name, so that REPOSITORY/releases/download is a conda channel.
#   releases.sh pull FOLDER    into a new folder
#   releases.sh push FOLDER    after `publish` has changed it
set -euo pipefail
shopt -s nullglob inherit_errexit
export GH_REPO=$GITHUB_REPOSITORY LC_ALL=C

subdirs=(linux-64 noarch)
# A release takes 1000 files, and the next run adds its own before it deletes any.
most_files=${MOST_FILES:-700}
# GitHub allows 80 writes a minute.
pause=${PAUSE:-1}
# GitHub replaces a file by deleting it first. While that goes on, this file in noarch holds both
# new indexes, for the next run to put in place.
pending="pending-indexes.tar"

fail() {
    echo "::error::$1 Fix: $2" >&2
    exit 1
}

# Only "not found" means that there is none: any other failure must not look like an empty channel.
release_id() {
    local answer
    if answer=$(gh api "repos/$GH_REPO/releases/tags/$1" --jq .id 2>&1); then
        echo "$answer"
    elif [[ $answer != *"HTTP 404"* ]]; then
        fail "Cannot read the release $1: $answer." "run this job again."
    fi
}

# Each file's name and id.
assets() {
    local id
    id=$(release_id "$1")
    [ -z "$id" ] || gh api --paginate "repos/$GH_REPO/releases/$id/assets?per_page=100" \
        --jq '.[] | select(.state == "uploaded") | "\(.name) \(.id)"'
}

# By the public address, which does not count against the API's limit.
download() {
    curl --fail --silent --show-error --location --retry 5 --output "$3" \
        --url "$GITHUB_SERVER_URL/$GH_REPO/releases/download/$1/$2" ||
        fail "Cannot download $2." "run this job again. The repository must be public."
}

upload() {
    echo "Uploading ${2##*/}"
    gh release upload "$1" "$2" --clobber
    sleep "$pause"
}

# Reads the names of the files to delete from standard input.
delete() {
    local names there name id
    names=$(cat)
    [ -n "$names" ] || return 0
    there=$(assets "$1")
    while read -r name id; do
        if grep -qxF "$name" <<< "$names"; then
            echo "Deleting $name"
            gh api --method DELETE "repos/$GH_REPO/releases/assets/$id" < /dev/null
            sleep "$pause"
        fi
    done <<< "$there"
}

replace_indexes() {
    local subdir
    for subdir in "${subdirs[@]}"; do
        upload "$subdir" "$1/$subdir/repodata.json"
    done
    delete noarch <<< "$pending"
}

# A package that no index lists is from an interrupted push, and stays behind.
pull() {
    local subdir there index listed name
    mkdir -p "${subdirs[@]/#/$1/}"
    there=$(assets noarch | cut -d ' ' -f 1)
    if grep -qxF "$pending" <<< "$there"; then
        download noarch "$pending" - | tar --extract --directory "$1"
        replace_indexes "$1"
    fi
    for subdir in "${subdirs[@]}"; do
        there=$(assets "$subdir" | cut -d ' ' -f 1) index=$1/$subdir/repodata.json
        grep -qxF repodata.json <<< "$there" || continue
        [ -e "$index" ] || download "$subdir" repodata.json "$index"
        listed=$(jq -r '.packages + ."packages.conda" | keys[]' "$index")
        for name in $there; do
            ! grep -qxF "$name" <<< "$listed" || download "$subdir" "$name" "$1/$subdir/$name"
        done
    done
    checksums "$1" > "$1/.pulled"
}

checksums() {
    (cd "$1" && find "${subdirs[@]}" -type f -exec sha256sum {} +)
}

# Packages, then the indexes, then deletions: an index never names a file that is not there.
push() {
    local subdir files file id changed
    [ -e "$1/.pulled" ] || fail "$1 is not a copy of the releases." "run pull first."
    for subdir in "${subdirs[@]}"; do
        files=("$1/$subdir"/*.conda)
        ((${#files[@]} <= most_files)) ||
            fail "$subdir has ${#files[@]} packages, and its release has room for $most_files." \
                "set the variable PRUNE_TO below $(du -s --apparent-size -B MB "$1" | cut -f 1)."
    done
    changed=$(checksums "$1" | sort | comm -23 - <(sort "$1/.pulled") | cut -d ' ' -f 3)
    if [ -n "$changed" ]; then
        for subdir in "${subdirs[@]}"; do
            id=$(release_id "$subdir")
            [ -n "$id" ] || gh release create "$subdir" --prerelease --target "$GITHUB_SHA" \
                --title "Conda packages: $subdir" --notes "A conda channel: see docs/publishing.md."
            for file in $changed; do
                [[ $file != "$subdir"/*.conda ]] || upload "$subdir" "$1/$file"
            done
        done
        tar --create --file "$1/$pending" --directory "$1" "${subdirs[@]/%//repodata.json}"
        upload noarch "$1/$pending"
        replace_indexes "$1"
    fi
    for subdir in "${subdirs[@]}"; do
        jq -r '.removed[]?' "$1/$subdir/repodata.json" | delete "$subdir"
    done
}

case "$#:${1-}" in
    2:pull | 2:push) "$1" "$2" ;;
    *) fail "releases.sh has other arguments than it takes." "pass pull or push, and a folder." ;;
esac
