// expect: data-race
// args: --grid 1 --block 160
// One lane releases the stage while the others of its warp may still read it.
#define NO_WARP_SYNC
#include "copy_ring.h"
