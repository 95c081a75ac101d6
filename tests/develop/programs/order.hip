// Each thread sorts four keys with their indices, as rocPRIM's merge sort starts. Unless its
// hoisting is off, LLVM 22 moves the keys of one row and leaves their indices.

typedef int Four __attribute__((ext_vector_type(4)));

struct Key {
  unsigned long row;
  float value;
};

__device__ bool less(const Key& a, const Key& b) {
  if (a.row < b.row) return true;
  if (a.row != b.row) return false;
  if (__builtin_isnan(a.value)) return false;
  if (__builtin_isnan(b.value)) return true;
  return a.value < b.value;
}

extern "C" __global__ void order(const unsigned long* rows, const float* values, Four* indices,
                                 int* counts) {
  const int i = threadIdx.x;
  Key keys[4];
  Four at = indices[i];
  for (int j = 0; j < 4; j++) keys[j] = {rows[4 * i + j], values[4 * i + j]};
#pragma unroll
  for (int pass = 0; pass < 4; pass++)
#pragma unroll
    for (int j = pass & 1; j < 3; j += 2)
      if (j + 1 < counts[i] && less(keys[j + 1], keys[j])) {
        const Key key = keys[j];
        keys[j] = keys[j + 1];
        keys[j + 1] = key;
        const int index = at[j];
        at[j] = at[j + 1];
        at[j + 1] = index;
      }
  indices[i] = at;
}
