// expect: verified
// args: --grid 1 --block 160
// One lane of each warp releases a stage, after the warp has gathered.
#include "copy_ring.h"
