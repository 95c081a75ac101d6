"""The variant files, what users type for them, and the files that follow from them."""
