# Derived from variants/; do not edit.
library:
  - "rocfft"
library_version:
  - "6.4.3"
library_sha256:
  - "7363041e8f560bdceede0eb0416f40dd002b223faed50b9cf8007e62f55d5576"
library_package:
  - "rocfft"
library_license:
  - "MIT AND BSD-3-Clause"
