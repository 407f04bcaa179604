// expect: data-race
// The second arrival may be any.
#include "../launch.h"
constexpr int blocks = 3, threads = 1, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  data[me()] = 1;
  __threadfence();
  atomicAdd(word, 1);
  while (atomicAdd(word, 0) < n - 1) {}
  __threadfence();
  out[me()] = data[0];
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
}
