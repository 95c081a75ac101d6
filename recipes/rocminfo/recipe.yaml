context:
  cache: ${{ env.get("ROCM_STACK_CACHE", default=env.get("XDG_CACHE_HOME", default=env.get("HOME") ~ "/.cache") ~ "/rocm-stack") }}

package:
  name: rocminfo
  version: ${{ rocminfo_version }}

source:
  - url: file://${{ cache }}/downloads/${{ rocminfo_sha256 }}
    sha256: ${{ rocminfo_sha256 }}
    file_name: rocminfo.deb
    target_directory: debs
  - url: file://${{ cache }}/downloads/${{ licenses_sha256 }}
    sha256: ${{ licenses_sha256 }}
    file_name: common-licenses.deb
  - path: ../../packages/repack/repack
    target_directory: helpers

build:
  number: ${{ build_number }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - python -m helpers repackage --only bin/rocminfo
    # Clients copy a file that holds the prefix. As a symlink, it would not find its libraries.
    - printf '%s\0' "$PREFIX" >> "$PREFIX/bin/rocminfo"
    - python -m helpers self-test --binaries bin/rocminfo
  dynamic_linking:
    # The helper has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - python
    - python-debian
    - zstandard
    - patchelf >=0.18
  host:
    - rocm-compat
    - rocr-runtime
  run:
    - __glibc >=${{ c_stdlib_version }}
    - libgcc >=${{ cxx_compiler_version }}
    - libstdcxx >=${{ cxx_compiler_version }}
    - rocm-doctor
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - rocm-version ${{ rocm_version }}.*

tests:
  - package_contents:
      bin:
        - rocminfo
  - script:
      - rocm-doctor linkage

about:
  homepage: https://github.com/ROCm/rocm-systems
  summary: Lists the CPUs and GPUs that the HSA runtime sees
  license: NCSA AND MIT
  license_file: licenses/
