// expect: data-race|invalid-pointer
// A block may exit while the copy of its row is in flight.
#define LEAVES
#include "between_blocks.cu"
