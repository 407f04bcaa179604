// expect: data-race
// A block overwrites the map of its own copy.
#define IN_FLIGHT
#define BY_SAME_BLOCK
#include "rewritten.cu"
