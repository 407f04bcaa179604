// expect: invalid-pointer
// Nothing puts the tile at a multiple of 128 bytes.
#define ALIGNMENT 16
#include "accumulate.cu"
