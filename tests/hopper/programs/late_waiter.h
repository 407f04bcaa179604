// All lanes of the producer's warp wait for a free stage, but only the first fills it.
#include "pipeline.h"

__global__ void ring(int* out) {
  __shared__ int tile;
  __shared__ uint64_t full, empty;
  const int t = threadIdx.x;
  if (t == 0) initBarrier(&full, 1), initBarrier(&empty, 128);
  __syncthreads();
  for (int step = 0; step < 4; ++step) {
    if (t >= 128) {
      wait(&empty, step % 2 ^ 1);
#ifdef GATHERS
      __shfl_sync(~0U, 0, 0);
#endif
      if (t == FILLER) tile = step, arrive(&full);
    } else {
      wait(&full, step % 2);
      out[step * 128 + t] = tile;
      arrive(&empty);
    }
  }
}
