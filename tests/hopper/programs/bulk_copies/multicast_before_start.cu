// expect: data-race|uninitialized-read
// The other block's barrier may not be initialised yet.
#define ONLY_OWN_BLOCK
#include "multicast.cu"
