// expect: assertion
// Each section doubles the cell and adds its own number.
#include "../launch.h"
constexpr int blocks = 1, threads = 3, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  while (atomicCAS(word, 0, 1) != 0) {}
  __threadfence();
  *out = 2 * *out + me();
  __threadfence();
  atomicExch(word, 0);
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  assert(*out == 4);
}
