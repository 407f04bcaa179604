// expect: deadlock|data-race
// The barrier expects only the bytes that lie inside the matrix.
#define EXPECTED 32
#include "accumulate.cu"
