// expect: invalid-pointer
// The box does not begin at a multiple of 16 bytes.
#define X 3
#include "accumulate.cu"
