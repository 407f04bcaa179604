// expect: deadlock
// args: --grid 1 --block 160
// Without `.noinc`, the copies add nothing to the count.
#define COPIES_ARRIVE asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(smem(&full[stage])))
#include "copy_ring.h"
