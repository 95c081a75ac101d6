package:
  name: hip_linux-64
  version: ${{ hip_version }}

source:
  - path: ../../LICENSE

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    # The ~ puts it after the activation of the other compilers.
    - install -D -m 644 "$RECIPE_DIR/activate.sh" "$PREFIX/etc/conda/activate.d/~hip_linux-64.sh"

requirements:
  run:
    - hipcc ${{ hip_version }}.*
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    strong:
      - hip-runtime-amd >=${{ hip_version }}
      - rocm-version ${{ rocm_version }}.*

tests:
  - package_contents:
      strict: true
      files:
        - etc/conda/activate.d/~hip_linux-64.sh
  - script:
      - hipcc --version

about:
  summary: What compiler('hip') means in a recipe
  license: BSD-3-Clause
  license_file: LICENSE
