// expect: data-race
// The tile of a block is its own only in one order.
#include "../launch.h"
constexpr int blocks = 2, threads = 2, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  if (threadIdx.x == 0) data[blockIdx.x] = 1;
  __shared__ int tile;
  if (threadIdx.x == 0) tile = atomicAdd(word, 1);
  __syncthreads();
  if (threadIdx.x == 1) out[tile] = data[tile];
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
}
