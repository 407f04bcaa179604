// expect: assertion
// The host expects the small numbers in the first half, and tests both halves by one comparison.
#include "../launch.h"
constexpr int blocks = 1, threads = 4, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  out[atomicAdd(word, 1)] = me();
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int i = 0; i < n; i++) {
    if (i < n / 2) {
      if (out[i] < n / 2) continue;
      wrong++;
    } else if (out[i] < n / 2) {
      wrong++;
    }
  }
  assert(wrong == 0);
}
