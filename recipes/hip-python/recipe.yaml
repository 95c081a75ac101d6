context:
  wheel_sha256: ${{ (hip_python_wheels | split(python_version ~ "=") | last)[:64] }}
  python_tag: ${{ python_version | replace(".", "") }}

package:
  name: hip-python
  version: ${{ hip_python_version }}

source:
  - url: file://${{ cache }}/downloads/${{ wheel_sha256 }}
    sha256: ${{ wheel_sha256 }}
    file_name: wheel

build:
  number: ${{ build_number | int + 0 }}
  string: rocm${{ rocm_version | replace(".", "") }}_py${{ python_tag }}h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    file: build.sh

requirements:
  build:
    - binutils
    - repack
  host:
    - hip-devel
    - hipblas
    - hipfft
    - hiprand
    - hipsolver
    - hipsparse
    - roctx
    - pip
    - python ${{ python_version }}.*
    # Not the free-threaded one.
    - python_abi ${{ python_version }}.* *_cp${{ python_tag }}
    - wheel
  run:
    # It opens libraries by the names that linkers use, and this has HIP's.
    - hip-devel
    - python
    - rocm-version ${{ rocm_version }}.*
  run_exports:
    - ${{ pin_subpackage("hip-python", upper_bound="x.x") }}

tests:
  - package_contents:
      site_packages:
        - hip
  - script:
      - rocm-doctor linkage
      - env -i "$PREFIX/bin/python" -c 'from hip import hip, hiprtc; assert hiprtc.hiprtcVersion()[1] > 0'

about:
  homepage: https://github.com/ROCm/hip-python
  summary: AMD's Python bindings for HIP, hipRTC and the maths libraries
  license: MIT
  license_file: LICENSE
