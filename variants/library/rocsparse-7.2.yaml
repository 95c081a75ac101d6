# Derived from variants/; do not edit.
library:
  - "rocsparse"
library_version:
  - "7.2.4"
library_sha256:
  - "b45eca42324826583edea4057497ad708e41cc55702b9899be7f5d862b171151"
library_package:
  - "rocsparse"
library_license:
  - "MIT"
