#include <cuda_pipeline.h>

constexpr int threads = 64;

__global__ void mirror(const int* in, int* out, int tiles) {
  __shared__ int stages[2][threads];
  int t = threadIdx.x;
  __pipeline_memcpy_async(&stages[0][t], &in[t], sizeof(int));
  __pipeline_commit();
  for (int tile = 0; tile < tiles; ++tile) {
    int next = tile + 1;
    if (next < tiles) __pipeline_memcpy_async(&stages[next % 2][t], &in[next * threads + t], sizeof(int));
    __pipeline_commit();
    __syncthreads();
    out[tile * threads + t] = stages[tile % 2][threads - 1 - t];
  }
}
