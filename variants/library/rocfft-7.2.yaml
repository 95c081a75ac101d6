# Derived from variants/; do not edit.
library:
  - "rocfft"
library_version:
  - "7.2.4"
library_sha256:
  - "9c19c237198365ef45a21d22bf1691b10f92776f730c0146d16ff409ca15c3a4"
library_package:
  - "rocfft"
library_license:
  - "MIT AND BSD-3-Clause"
