// expect: deadlock|data-race
// The barrier is told the number of elements, not of bytes.
#define EXPECTED 64
#include "load.cu"
