#!/usr/bin/env bash
# Proposes the checkout's changes as a pull request, or brings the open one up to date.
#   propose.sh DESCRIPTION_FILE
set -euo pipefail
# In a fork, gh would otherwise choose the parent repository.
export GH_REPO=$GITHUB_REPOSITORY

branch=refresh-lock
title="Refresh the source lock"
author="github-actions[bot]"
address=41898282+$author@users.noreply.github.com

git add --all
if git diff --cached --quiet; then
    echo "There is nothing to propose."
    exit
fi
{ printf '%s\n\n' "$title" && cat "$1"; } |
    git -c user.name="$author" -c user.email="$address" commit --quiet --file -

open=$(gh pr list --head "$branch" --json number,isCrossRepository \
    --jq 'map(select(.isCrossRepository | not)) | first | .number // empty')
if [ -n "$open" ]; then
    git fetch --quiet origin "$branch"
    if [ "$(git log -1 --format=%an FETCH_HEAD)" != "$author" ]; then
        echo "::warning::Someone has added to pull request $open, so it is left as it is."
        exit
    elif git diff --quiet FETCH_HEAD HEAD; then
        echo "Pull request $open has these changes already."
        exit
    fi
fi

git push --quiet --force origin "HEAD:refs/heads/$branch"
# A push with a workflow's own token starts no run by itself.
gh workflow run channel.yml --ref "$branch"
if [ -n "$open" ]; then
    gh pr edit "$open" --body-file "$1"
elif ! gh pr create --head "$branch" --base "$GITHUB_REF_NAME" --title "$title" --body-file "$1"; then
    echo "::error::The branch $branch is pushed, but its pull request could not be opened." \
        "Fix: open it yourself, or allow GitHub Actions to create pull requests in the settings."
    exit 1
fi
