// expect: verified
// The last thread comes after all the others at the counter, without any fence.
#include "../launch.h"
constexpr int blocks = 4, threads = 64, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  if (atomicAdd(word, 1) == n - 1) *word = 0, *out = 1;
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  assert(*word == 0 && *out == 1);
}
