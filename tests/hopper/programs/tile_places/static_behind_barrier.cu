// expect: assertion
// The tile begins 128 bytes into the period.
#define TILE \
  __shared__ uint64_t full; \
  __shared__ alignas(128) int tile[256]
#include "tile.h"
