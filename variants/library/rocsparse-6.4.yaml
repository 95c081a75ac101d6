# Derived from variants/; do not edit.
library:
  - "rocsparse"
library_version:
  - "6.4.3"
library_sha256:
  - "eab66063fc7d128cc7386243f91a79078f5cedefd235e826d21c2e324f75b695"
library_package:
  - "rocsparse"
library_license:
  - "MIT"
