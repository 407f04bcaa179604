// expect: out-of-bounds
// args: --grid 4 --block 128 --arg rows=[32767]
// The last row that the table can name is missing.
#include "pipeline.h"

__global__ void gather(const unsigned char* pages, const int4* rows, int* out) {
  __shared__ int4 tile[128];
  const int t = threadIdx.x;
  copy16(&tile[t], &rows[pages[blockIdx.x] * 128 + t]);
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  out[blockIdx.x * 128 + t] = tile[127 - t].x;
}
