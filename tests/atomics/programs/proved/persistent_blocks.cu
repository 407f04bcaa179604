// expect: verified
// Blocks draw tiles until none is left.
#include "../launch.h"
constexpr int blocks = 16, threads = 32, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  __shared__ int tile;
  for (;;) {
    if (threadIdx.x == 0) tile = atomicAdd(word, 1);
    __syncthreads();
    const int own = tile;
    __syncthreads();
    if (own >= 4 * blocks) return;
    out[own * threads + threadIdx.x] = own;
  }
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  for (int i = 0; i < 4 * n; i++) assert(out[i] == i / threads);
}
