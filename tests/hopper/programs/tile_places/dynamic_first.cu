// expect: verified
// No static variable comes before dynamic shared memory.
#define TILE \
  extern __shared__ int tile[]; \
  uint64_t& full = *reinterpret_cast<uint64_t*>(tile + 256)
#include "tile.h"
