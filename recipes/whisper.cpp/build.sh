#!/bin/bash
set -euo pipefail
# shellcheck source=recipes/shared/compile.sh
source compile.sh

# shellcheck disable=SC2086  # the flags are lists of words
"$CXX" $CXXFLAGS -Wall -Wextra -Werror -fsyntax-only -Iwhisper.cpp/include \
    -include whisper.cpp/src/whisper-guard.h -x c++ /dev/null
# shellcheck disable=SC2086
cmake -S whisper.cpp -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_PREFIX_PATH="$PREFIX" -DWHISPER_USE_SYSTEM_GGML=ON -DWHISPER_BUILD_TESTS=OFF
cmake --build build
cmake --install build --strip
sed -i "s|$PREFIX|\${pcfiledir}/../..|" "$PREFIX/lib/pkgconfig/whisper.pc"
never_symlink "$PREFIX"/bin/whisper-*

cd whisper.cpp
cp LICENSE ../licenses/whisper.cpp
# These have their licence only in their source.
sed -n '/^This software is available/,$p' examples/miniaudio.h > ../licenses/miniaudio
sed -n '/^This software is available/,$p' examples/stb_vorbis.c > ../licenses/stb_vorbis
# These two only name the MIT licence.
{ grep -m1 Copyright examples/json.hpp && sed 1,4d LICENSE; } > ../licenses/nlohmann-json
{ grep -m1 Copyright examples/server/httplib.h && sed 1,4d LICENSE; } > ../licenses/cpp-httplib
test -z "$(find ../licenses -empty)"

repack self-test --binaries lib/libwhisper.so "bin/whisper-*"
