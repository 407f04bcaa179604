// expect: out-of-bounds
// The map describes more rows than are allocated.
#define HEIGHT 8
#include "accumulate.cu"
