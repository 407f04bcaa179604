// expect: verified
// The threads swizzle the address itself, as the copy does.
#define BY_ADDRESS
#define TILE \
  __shared__ uint64_t full; \
  __shared__ alignas(128) int tile[256]
#include "tile.h"
