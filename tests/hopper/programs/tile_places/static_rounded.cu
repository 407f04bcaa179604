// expect: verified
// The kernel rounds a pointer into an array of bytes.
#define TILE \
  __shared__ uint64_t full; \
  __shared__ char bytes[2048]; \
  int* tile = reinterpret_cast<int*>((uintptr_t(bytes) + 1023) & ~uintptr_t(1023))
#include "tile.h"
