// expect: data-race
// The first block's store is released only if that block gets the job with the fence.
#include "../launch.h"
__global__ void run(int* next, int* data, int* out) {
  __shared__ int tile;
  if (me() == 0) *data = 1;
  for (;;) {
    if (threadIdx.x == 0) tile = atomicAdd(next, 1);
    __syncthreads();
    const int own = tile;
    __syncthreads();
    if (own == 0 || own == 2) __threadfence();
    if (own == 2 && threadIdx.x == 0) *out = *data;
    if (own != 0) return;
  }
}
int main() {
  run<<<2, 1>>>(filled(1, 0), filled(1, 0), filled(1, 0));
  cudaDeviceSynchronize();
}
