// Takes the assembler's labels out of a code object. See docs/tensile.md.
#pragma once

#include <stddef.h>

// Edits in place, and returns the new size. A file of another layout stays as it is.
size_t drop_labels(char *code, size_t size);
