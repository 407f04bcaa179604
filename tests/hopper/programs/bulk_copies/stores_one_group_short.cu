// expect: data-race
// The wait leaves the store of the buffer that is refilled in flight.
#define LATEST 2
#include "stores.cu"
