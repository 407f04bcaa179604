// expect: data-race
// The last thread stores in the next tile too, which is free only if it comes last.
#include "../launch.h"
constexpr int blocks = 1, threads = 3, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  const int ticket = atomicAdd(word, 1);
  out[ticket] = 1;
  if (me() == n - 1) out[ticket + 1] = 1;
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
}
