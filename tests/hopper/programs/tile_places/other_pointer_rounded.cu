// expect: invalid-pointer
// Only the address of the map is ever looked at.
#define TILE \
  __shared__ uint64_t full; \
  extern __shared__ int tile[]; \
  if (uintptr_t(&map) % 1024 == 1) return
#include "tile.h"
