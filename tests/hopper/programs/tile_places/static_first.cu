// expect: verified
// The first variable of a kernel begins a period.
#define TILE __shared__ alignas(128) int tile[256]
#define BARRIER_FOLLOWS
#include "tile.h"
