// expect: data-race
// The first value ends the wait, and only the second releases the data.
#include "../launch.h"
constexpr int blocks = 2, threads = 1, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  if (me() == 0) {
    atomicExch(word, 1);
    *data = 1;
    __threadfence();
    atomicExch(word, 2);
  } else {
    while (atomicAdd(word, 0) == 0) {}
    __threadfence();
    *out = *data;
  }
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
}
