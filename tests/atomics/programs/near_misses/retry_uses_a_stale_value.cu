// expect: assertion
// The new value is not computed again.
#include "../launch.h"
constexpr int blocks = 1, threads = 3, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  const int next = atomicAdd(word, 0) + 1;
  int old = next - 1, assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, next);
  } while (old != assumed);
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  assert(*word == n);
}
