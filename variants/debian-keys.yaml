# The keys that `rocm-stack lock` trusts to sign Debian's indexes. Debian adds one with each release:
# take its fingerprint from a source that you trust, never from the mirror.
format: 1
fingerprints:
  - B8B80B5B623EAB6AD8775C45B7C5D7D6350947F8  # Debian Archive Automatic Signing Key (12/bookworm)
  - 04B54C3CDCA79751B16BC6B5225629DF75B188BD  # Debian Archive Automatic Signing Key (13/trixie)
