// expect: verified
// The tile is declared with the period of the swizzle.
#define TILE \
  __shared__ uint64_t full; \
  __shared__ alignas(1024) int tile[256]
#include "tile.h"
