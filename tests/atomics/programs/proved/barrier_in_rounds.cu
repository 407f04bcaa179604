// expect: verified
// One counter serves as a barrier three times.
#include "../launch.h"
constexpr int blocks = 32, threads = 8, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  for (int round = 0; round < 3; round++) {
    out[(round + 1) * n + me()] = out[round * n + (me() + threads) % n] + 1;
    __syncthreads();
    if (threadIdx.x == 0) {
      __threadfence();
      atomicAdd(word, 1);
      while (atomicAdd(word, 0) < (round + 1) * blocks) {}
      __threadfence();
    }
    __syncthreads();
  }
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  for (int i = 0; i < n; i++) assert(out[3 * n + i] == 3);
}
