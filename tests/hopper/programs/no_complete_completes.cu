// expect: api-misuse
// args: --grid 1 --block 1
// An arrival with `.noComplete` must leave the phase open.
#include "pipeline.h"

__global__ void last() {
  __shared__ uint64_t barrier;
  uint64_t state;
  initBarrier(&barrier, 2);
  asm volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%1], 2;" : "=l"(state) : "r"(smem(&barrier)));
}
