package:
  name: repack
  version: "1.0.0"

source:
  - path: ../../packages/repack
  - path: ../../LICENSE

build:
  noarch: python
  number: ${{ build_number | int + 0 }}
  string: h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - install -D -m 644 -t "$SP_DIR/repack" repack/*.py
    - printf %s ${{ c_stdlib_version }} > "$SP_DIR/repack/glibc-floor"
    - install -D -m 755 repack.sh "$PREFIX/bin/repack"

requirements:
  host:
    - python 3.12.*
  run:
    - msgpack-python
    - patchelf >=0.18
    - python >=3.12
    - python-debian
    - zstandard
  run_exports:
    strong:
      # The link scripts that it writes run this, on the manifests that it writes.
      - rocm-doctor 0.3.*

tests:
  - package_contents:
      site_packages:
        - repack
  - script:
      - repack --help

about:
  summary: Makes relocatable packages of Debian's ROCm binaries, and splits kernels by target
  license: BSD-3-Clause
  license_file: LICENSE
