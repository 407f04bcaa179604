// expect: data-race
// A thread reads the cell that it has stored only if it came first.
#include "../launch.h"
constexpr int blocks = 1, threads = 3, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  out[atomicAdd(word, 1)] = 1;
  if (me() == 0) data[0] = out[0];
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
}
