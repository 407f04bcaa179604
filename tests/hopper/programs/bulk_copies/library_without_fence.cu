// expect: data-race
// The store may not see the increments.
#define NO_FENCE
#include "library.cu"
