// expect: data-race
// The tile is read while the copy is in flight.
#define NO_WAIT
#include "load.cu"
