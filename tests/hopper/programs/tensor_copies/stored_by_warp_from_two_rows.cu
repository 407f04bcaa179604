// expect: data-race
// The lanes give different sources for one box.
#define ROW threadIdx.x % 2
#include "stored_by_warp.cu"
