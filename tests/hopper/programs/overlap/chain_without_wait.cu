// expect: data-race
// The third launch never waits for the second.
#define NO_WAIT
#include "chain.cu"
