// expect: deadlock|data-race|invalid-pointer
// The mask leaves out the second block.
#define MASK 1
#include "multicast.cu"
