// expect: data-race
// Only the way that is not taken at first loads what is stored later.
#include "../launch.h"
constexpr int blocks = 2, threads = 1, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  if (me() == 0) {
    atomicExch(word, 1);
    *data = 1;
    __threadfence();
    atomicExch(word, 2);
  } else {
    int seen;
    while ((seen = atomicAdd(word, 0)) == 0) {}
    __threadfence();
    *out = seen == 1 ? *data : 1;
  }
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
}
