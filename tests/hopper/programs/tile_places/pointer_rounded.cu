// expect: verified
// The kernel rounds a generic pointer.
#define TILE \
  __shared__ uint64_t full; \
  extern __shared__ int memory[]; \
  int* tile = Allocator{memory}.take<1024>()
#include "tile.h"
