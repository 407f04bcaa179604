// expect: verified
// Dynamic shared memory is declared with the period.
#define TILE \
  __shared__ uint64_t full; \
  extern __shared__ __align__(1024) int tile[]
#include "tile.h"
