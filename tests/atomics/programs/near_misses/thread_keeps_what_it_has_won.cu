// expect: assertion
// The winner remembers it after the paths have joined.
#include "../launch.h"
constexpr int blocks = 1, threads = 3, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  int won = 0;
  if (atomicExch(word, 1) == 0) won = 1, *out = 1;
  data[me()] = won;
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  assert(data[0] == 1);
}
