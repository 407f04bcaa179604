// expect: verified
// Each bucket of a counting sort has a counter of its own.
#include "../launch.h"
constexpr int blocks = 4, threads = 64, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  const int bucket = me() % 8;
  out[bucket * (n / 8) + atomicAdd(&word[bucket], 1)] = me();
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  for (int i = 0; i < n; i++) assert(out[i] % 8 == i / (n / 8));
}
