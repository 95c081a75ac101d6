#!/bin/sh
# Answers what build systems ask AMD's hipconfig.
prefix=$(CDPATH='' cd -- "${0%/*}/.." && pwd) || exit 1
# shellcheck source=/dev/null
. "$prefix/share/hip/version"
for option in "${@:---version}"; do
    case $option in
        -v | --version) printf %s "$HIP_VERSION_MAJOR.$HIP_VERSION_MINOR.$HIP_VERSION_PATCH-0" ;;
        -p | --path | -R | --rocmpath) printf %s "$prefix" ;;
        -l | --hipclangpath) printf %s "$prefix/bin" ;;
        -P | --platform) printf amd ;;
        -c | --compiler) printf clang ;;
        -r | --runtime) printf rocclr ;;
        -C | --cpp_config) printf %s "-D__HIP_PLATFORM_AMD__= -I$prefix/include" ;;
        -n | --newline) echo ;;
        *)
            printf '%s\n' "hipconfig has no option $option." >&2 \
                "Fix: pass --version, --path, --rocmpath, --hipclangpath, --platform, --compiler, --runtime or --cpp_config."
            exit 2
            ;;
    esac
done
