// expect: data-race
// The third launch overwrites what the second may not have read yet.
#define WRITES_EARLY
#include "chain.cu"
