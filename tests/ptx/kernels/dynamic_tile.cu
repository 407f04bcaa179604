// expect: verified
// args: -arch=sm_90 --grid 1 --block 1 --shared 256 --arg map=tensor(f32,4x1,4x1)
// The tile lies in dynamic shared memory, which follows a static barrier.
#include <cuda.h>

#include "../../hopper/programs/instructions.h"

__global__ void copy(const __grid_constant__ CUtensorMap map) {
  __shared__ uint64_t full;
  extern __shared__ __align__(16) char memory[];
  char* tile = memory;
#ifndef BUG
  tile += -shared(memory) % 128;
#endif
  initialize(&full, 1);
  arriveAndExpect(&full, 16);
  loadBox(tile, &map, 0, 0, &full);
  wait(&full, 0);
}
