# Derived from variants/; do not edit.
library:
  - "rocsolver"
library_version:
  - "7.2.4"
library_sha256:
  - "851981df23b9d2a5f00399b57498ac8efbccd203639283e28eb2a3154bc6b717"
library_package:
  - "rocsolver"
library_license:
  - "BSD-2-Clause AND BSD-3-Clause AND MIT"
library_needs:
  - "rocblas-tensile"
