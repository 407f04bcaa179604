// expect: api-misuse
// args: --grid 1 --block 1
// Each phase of an mbarrier must be waited for before the next ends.
#include "pipeline.h"

__global__ void twice() {
  __shared__ uint64_t barrier;
  initBarrier(&barrier, 1);
  arrive(&barrier);
  arrive(&barrier);
}
