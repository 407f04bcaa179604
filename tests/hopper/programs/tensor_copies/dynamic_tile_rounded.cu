// expect: verified
// The kernel aligns the tile by itself.
#define ALIGNMENT 16
#define ROUNDS
#include "dynamic_tile.cu"
