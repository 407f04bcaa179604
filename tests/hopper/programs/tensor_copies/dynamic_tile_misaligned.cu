// expect: invalid-pointer
// The barrier moves the tile to an odd multiple of 16 bytes.
#define ALIGNMENT 16
#include "dynamic_tile.cu"
