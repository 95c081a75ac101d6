package:
  name: debian-licenses
  version: ${{ licenses_version }}

source:
  - url: file://${{ cache }}/downloads/${{ licenses_sha256 }}
    sha256: ${{ licenses_sha256 }}

build:
  noarch: generic
  number: ${{ build_number | int + 0 }}
  string: h${{ inputs_hash | default(hash) }}_${{ build_number }}
  script:
    - repack licenses

requirements:
  build:
    - repack

tests:
  - package_contents:
      files:
        - share/debian-licenses/Apache-2.0

about:
  summary: The licence texts that Debian's copyright files point to, for repack to include
  license: GPL-2.0-or-later
  license_file: licenses/
