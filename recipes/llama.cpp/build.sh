#!/bin/bash
set -euo pipefail
# shellcheck source=recipes/shared/configure.sh
source configure.sh

# Most of a file's time goes into headers, so the tools' files are compiled in batches. These
# three have names or specialisations that would meet their neighbours'.
echo 'set_source_files_properties(chat.cpp chat-tts-norm.cpp json.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)' >> vendor/llama.cpp/common/CMakeLists.txt

# A page that is there is embedded. Any other would be downloaded, or built from downloads.
page=$BUILD_PREFIX/share/llama.cpp-page
cp -r "$page/dist" vendor/llama.cpp/ui/apps/chat
cp "$page/licenses.txt" licenses/web-page
configure -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=16 \
    -DLLAMA_USE_SYSTEM_GGML=ON -DLLAMA_BUILD_COMMON=ON -DLLAMA_BUILD_TOOLS=ON \
    -DLLAMA_BUILD_APP=ON -DGGML_RPC=ON \
    -DLLAMA_OPENSSL=ON -DCMAKE_REQUIRE_FIND_PACKAGE_OpenSSL=ON \
    -DLLAMA_BUILD_UI=OFF -DLLAMA_USE_PREBUILT_UI=OFF
cmake --build build
cmake --install build --strip
sed -i "s|$PREFIX|\${pcfiledir}/../..|" "$PREFIX/lib/pkgconfig/llama.pc"
never_symlink "$PREFIX"/bin/{llama,llama-*,ggml-rpc-server}
# The name that upstream used for years, and that most guides show.
ln -s ggml-rpc-server "$PREFIX/bin/rpc-server"

vendor=vendor/llama.cpp/vendor
cp vendor/llama.cpp/licenses/LICENSE-jsonhpp licenses/nlohmann-json
cp $vendor/cpp-httplib/LICENSE licenses/cpp-httplib
cp $vendor/hash/rotate-bits/LICENSE.md licenses/rotate-bits
cp $vendor/hash/sha256/LICENSE licenses/sha256
cp $vendor/hash/xxhash/LICENSE licenses/xxhash
# These have their licence only in their source.
sed -n '/^This software is available/,$p' $vendor/miniaudio/miniaudio.h > licenses/miniaudio
sed -n '/^This software is available/,$p' $vendor/stb/stb_image.h > licenses/stb_image
sed -n '/This is free and unencumbered/,/\*\//p' $vendor/sheredom/subprocess.h > licenses/subprocess
sed '/\*\//q' $vendor/hash/sha1/sha1.c > licenses/sha1
test -z "$(find licenses -empty)"

repack self-test --binaries "lib/libllama*.so" lib/libmtmd.so "bin/llama*" bin/ggml-rpc-server
