// expect: assertion
// Each update doubles the word and adds its own number.
#include "../launch.h"
constexpr int blocks = 1, threads = 3, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  const int own = me();
  int old = atomicAdd(word, 0), assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, 2 * assumed + own);
  } while (old != assumed);
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  assert(*word == 4);
}
