// expect: data-race
// The second of three does not know who the first was.
#include "../launch.h"
constexpr int blocks = 3, threads = 1, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  data[me()] = 1;
  __threadfence();
  if (atomicAdd(word, 1) != 1) return;
  __threadfence();
  *out = data[0];
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
}
