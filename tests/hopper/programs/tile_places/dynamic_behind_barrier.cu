// expect: assertion
// Dynamic shared memory begins 128 bytes into the period.
#define TILE \
  __shared__ uint64_t full; \
  extern __shared__ __align__(128) int tile[]
#include "tile.h"
