// expect: data-race
// args: --grid 1 --block 160
// An ordinary arrival does not wait for the copies before it.
#define COPIES_ARRIVE arrive(&full[stage])
#include "copy_ring.h"
