// expect: verified
// The kernel rounds a 32-bit address.
#define TILE \
  __shared__ uint64_t full; \
  extern __shared__ int memory[]; \
  int* tile = memory + (roundUp(shared(memory), 1024U) - shared(memory)) / 4; \
  assert(uintptr_t(tile) % 1024 == 0)
#include "tile.h"
