// expect: verified
// args: --grid 4 --block 128 --arg rows=[32768]
// The source of an asynchronous copy may come from a table of arbitrary data.
#include "pipeline.h"

__global__ void gather(const unsigned char* pages, const int4* rows, int* out) {
  __shared__ int4 tile[128];
  const int t = threadIdx.x;
  copy16(&tile[t], &rows[pages[blockIdx.x] * 128 + t]);
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  out[blockIdx.x * 128 + t] = tile[127 - t].x;
}
