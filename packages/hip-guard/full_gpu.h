// What HIP cannot do once the current GPU has run out of memory.
#pragma once

#include "loaded.h"

// Says so if not.
bool has_room_for_a_stream();

// For a library whose code HIP did not load. The cause and fix if memory is short, or an empty text.
std::string note_if_out_of_memory(const Library &library);

// Whether that was noted of the library that holds `address`. HIP 7 tries only once to load a unit,
// and afterwards hands out its kernels with no code behind them.
bool ran_out_of_memory(const void *address);
