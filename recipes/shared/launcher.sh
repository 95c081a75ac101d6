#!/bin/sh
# Finds the environment that holds this file, so that it can move and be linked to from anywhere.
# Links are followed only until one lies in an environment: the next may lead into a package cache.
self=$0
while :; do
    case $self in */*) folder=${self%/*} ;; *) folder=. ;; esac
    [ -d "$folder/@UP@/conda-meta" ] && [ -e "$folder/@UP@/@FILE@" ] && break
    link=$(command -p readlink -- "$self") || break
    case $link in /*) self=$link ;; *) self=$folder/$link ;; esac
done
prefix=$(CDPATH='' cd -P -- "$folder/@UP@" && pwd) || exit 1
if [ ! -e "$prefix/@FILE@" ]; then
    printf '%s\n' "$0 lies outside its environment." "Fix: link to it, in place of copying it." >&2
    exit 1
fi
