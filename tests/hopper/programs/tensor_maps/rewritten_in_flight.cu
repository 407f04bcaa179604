// expect: data-race
// The copy of the other block may still read the map.
#define IN_FLIGHT
#include "rewritten.cu"
