// expect: verified
// Each thread reserves as many cells as it needs, and the host sums and tests them.
#include "../launch.h"
constexpr int blocks = 4, threads = 96, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  const int count = 1 + me() % 3, first = atomicAdd(word, count);
  for (int i = 0; i < count; i++) out[first + i] = 1 + i;
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  int sum = 0;
  for (int i = 0; i < *word; i++) assert(out[i] > 0), sum += out[i];
  assert(*word == 2 * n && sum == n / 3 * 10);
}
