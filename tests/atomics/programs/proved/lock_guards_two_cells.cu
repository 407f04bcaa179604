// expect: verified
// One cell is summed under a lock, and one function is applied to the other.
#include "../launch.h"
constexpr int blocks = 4, threads = 64, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  while (atomicCAS(word, 0, 1) != 0) {}
  __threadfence();
  out[0] += me();
  out[1] = (out[1] * 3 + 1) % 1000;
  __threadfence();
  atomicExch(word, 0);
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  int expected = 0;
  for (int i = 0; i < n; i++) expected = (expected * 3 + 1) % 1000;
  assert(out[0] == n * (n - 1) / 2 && out[1] == expected);
}
