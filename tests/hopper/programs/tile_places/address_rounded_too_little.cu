// expect: assertion
// That suits the copy, but not the swizzle.
#define TILE \
  __shared__ uint64_t full; \
  extern __shared__ int memory[]; \
  int* tile = memory + (roundUp(shared(memory), 128U) - shared(memory)) / 4
#include "tile.h"
