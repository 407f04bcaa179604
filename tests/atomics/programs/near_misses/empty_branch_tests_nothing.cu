// expect: assertion
// Every cell passes the first test, whose body is compiled out. The second has the same comparison.
#include "../launch.h"
constexpr int blocks = 1, threads = 2, n = blocks * threads;
#define LOG(i)
__global__ void run(int* word, int* data, int* out) {
  out[atomicAdd(word, 1)] = me();
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  for (int i = 0; i < n; i++) {
    if (out[i] == 0) LOG(i);
  }
  if (out[1] == 0 || *word != n) assert(false);
}
