// expect: api-misuse
// The mask is that of a cluster of four.
#define MASK 15
#include "multicast.cu"
