// expect: data-race
// Only one order of the sections puts the store before the load.
#include "../launch.h"
constexpr int blocks = 1, threads = 3, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  if (me() == 0) *data = 1;
  while (atomicCAS(word, 0, 1) != 0) {}
  __threadfence();
  *out += 1;
  __threadfence();
  atomicExch(word, 0);
  if (me() == n - 1) out[1] = *data;
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
}
