package:
  name: rocm-smi
  version: ${{ smi_version }}

source:
  - url: file://${{ cache }}/downloads/${{ smi_sha256 }}
    sha256: ${{ smi_sha256 }}
  - url: file://${{ cache }}/downloads/${{ smi_dev_sha256 }}
    sha256: ${{ smi_dev_sha256 }}
  - url: file://${{ cache }}/downloads/${{ smi_command_sha256 }}
    sha256: ${{ smi_command_sha256 }}
  - url: file://${{ cache }}/downloads/${{ oam_sha256 }}
    sha256: ${{ oam_sha256 }}
  - url: file://${{ cache }}/downloads/${{ oam_dev_sha256 }}
    sha256: ${{ oam_dev_sha256 }}
  - path: ../shared/launcher.sh
  - path: ../shared/install_launcher.sh

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}
  dynamic_linking:
    # repack has set the rpath, and a second pass can corrupt what it edited.
    binary_relocation: false

requirements:
  build:
    - debian-licenses
    - repack
  host:
    - libdrm
    - rocm-compat
  run:
    - python >=${{ python_min }}
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("rocm-smi", upper_bound="x.x") }}

tests:
  - package_contents:
      include:
        - rocm_smi/rocm_smi.h
      files:
        - lib/cmake/rocm_smi/rocm_smi-config.cmake
  - script:
      - rocm-doctor linkage
      - PATH=/none "$PREFIX/bin/rocm-smi" --help | grep -e --showmeminfo

about:
  homepage: https://github.com/ROCm/rocm-systems
  summary: Shows and sets the clocks, power and memory use of AMD GPUs
  license: MIT AND BSD-3-Clause AND NCSA
  license_file: licenses/
