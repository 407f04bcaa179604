// expect: deadlock
// The flag may have moved on.
#include "../launch.h"
constexpr int blocks = 2, threads = 1, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  if (me() == 0) {
    atomicExch(word, 1);
    while (atomicAdd(word + 1, 0) == 0) {}
    atomicExch(word, 2);
  } else {
    atomicExch(word + 1, 1);
    while (atomicAdd(word, 0) != 1) {}
  }
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
}
