// expect: data-race
// The thread without a fence needs none only if it comes last.
#include "../launch.h"
constexpr int blocks = 3, threads = 1, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  data[me()] = 1;
  if (me() != n - 1) __threadfence();
  if (atomicAdd(word, 1) != n - 1) return;
  __threadfence();
  for (int i = 0; i < n; i++) *out += data[i];
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
}
