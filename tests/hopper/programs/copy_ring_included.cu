// expect: verified
// args: --grid 1 --block 160
// The phase waits for the copies, and for an arrival of each producer besides.
#define COPIES_ARRIVE asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(smem(&full[stage]))); arrive(&full[stage])
#include "copy_ring.h"
