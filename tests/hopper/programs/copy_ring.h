// A producer warp fills a ring by `cp.async`, whose completion arrives at a barrier. A warpgroup empties it.
#include "pipeline.h"

constexpr int stages = 2, steps = 7, consumers = 128;
#ifndef COPIES_ARRIVE
#define COPIES_ARRIVE asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(smem(&full[stage])) : "memory")
#endif

__global__ void ring(const int4* in, int* out) {
  __shared__ int4 tiles[stages][32];
  __shared__ uint64_t full[stages], empty[stages];
  const int t = threadIdx.x;
  if (t < stages) initBarrier(&full[t], 32), initBarrier(&empty[t], consumers / 32);
  __syncthreads();
  for (int step = 0; step < steps; ++step) {
    const int stage = step % stages, parity = step / stages % 2;
    if (t >= consumers) {
      wait(&empty[stage], parity ^ 1);
      copy16(&tiles[stage][t - consumers], &in[step * 32 + t - consumers]);
      COPIES_ARRIVE;
    } else {
      wait(&full[stage], parity);
      out[step * consumers + t] = tiles[stage][t / 4].x;
#ifndef NO_WARP_SYNC
      __syncwarp();
#endif
      if (t % 32 == 0) arrive(&empty[stage]);
    }
  }
}
