// expect: verified
// args: --grid 4 --block 128
// Arbitrary data may decide whether an asynchronous copy reads its source or fills with zeros.
#include "pipeline.h"

__global__ void gather(const int* lens, const int4* rows, int* out) {
  __shared__ int4 tile[128];
  const int t = threadIdx.x;
  int n = t < lens[blockIdx.x] ? 16 : 0;
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(smem(&tile[t])),
               "l"(rows + blockIdx.x * 128 + t), "r"(n) : "memory");
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  out[blockIdx.x * 128 + t] = tile[127 - t].x;
}
