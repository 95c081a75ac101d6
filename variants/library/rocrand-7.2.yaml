# Derived from variants/; do not edit.
library:
  - "rocrand"
library_version:
  - "7.2.4"
library_sha256:
  - "9926865e63fa2dcb4224a7f78774ab1dc5ace888372f1e87e7f0c3ab16135258"
library_package:
  - "rocrand"
library_license:
  - "MIT AND BSD-3-Clause AND BSL-1.0"
