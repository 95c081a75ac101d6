package:
  name: hipify-perl
  version: ${{ hipify_version }}

source:
  - url: file://${{ cache }}/downloads/${{ hipify_sha256 }}
    sha256: ${{ hipify_sha256 }}
  - path: ../shared/launcher.sh
  - path: ../shared/install_launcher.sh

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_h${{ inputs_hash | default(hash) }}_${{ build_number }}

requirements:
  build:
    - debian-licenses
    - repack
  run:
    - perl
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - rocm-version ${{ rocm_version }}.*
  ignore_run_exports:
    # It has no link script.
    by_name:
      - rocm-doctor

tests:
  - package_contents:
      bin:
        - hipify-perl
  - script:
      - echo 'cudaMalloc(&x, 4);' > one.cu
      - PATH=/none "$PREFIX/bin/hipify-perl" one.cu | grep hipMalloc

about:
  homepage: https://github.com/ROCm/HIPIFY
  summary: Translates CUDA source to HIP
  license: MIT
  license_file: licenses/
