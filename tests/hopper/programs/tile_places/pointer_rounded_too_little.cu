// expect: assertion
// That suits the copy, but not the swizzle.
#define TILE \
  __shared__ uint64_t full; \
  extern __shared__ int memory[]; \
  int* tile = Allocator{memory}.take<128>()
#include "tile.h"
