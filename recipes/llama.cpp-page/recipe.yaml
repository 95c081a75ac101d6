package:
  name: llama.cpp-page
  version: ${{ llama_cpp_version }}

source:
  - url: file://${{ cache }}/downloads/${{ llama_cpp_python_sha256 }}.tar.gz
    sha256: ${{ llama_cpp_python_sha256 }}
    patches:
      - patches/0001-name-the-version-by-its-source.patch
  - url: file://${{ cache }}/downloads/${{ page_packages_sha256 }}
    sha256: ${{ page_packages_sha256 }}
    file_name: page-packages

build:
  noarch: generic
  number: ${{ build_number | int + 0 }}
  string: h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    env:
      SOURCE_ID: ${{ llama_cpp_python_sha256 }}
    file: build.sh

requirements:
  build:
    - nodejs 24.*
    - python

tests:
  - package_contents:
      files:
        - share/llama.cpp-page/dist/index.html
        - share/llama.cpp-page/licenses.txt

about:
  homepage: https://github.com/ggml-org/llama.cpp
  summary: The web page of llama-server, which the build of llama.cpp embeds
  # The logo's owner lets packages carry it: see BRAND-USAGE.md in the licences.
  license: MIT AND BSD-2-Clause AND BSD-3-Clause AND Apache-2.0 AND ISC AND OFL-1.1 AND CC-BY-NC-4.0
  license_file: licenses.txt

extra:
  # What compiling takes on one core, for the estimate.
  compile_minutes: 2
