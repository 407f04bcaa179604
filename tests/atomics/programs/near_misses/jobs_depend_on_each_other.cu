// expect: data-race
// One thread may do all the jobs, but need not.
#include "../launch.h"
constexpr int blocks = 1, threads = 2, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  for (int job; (job = atomicAdd(word, 1)) < 3;) out[job + 1] = out[job] + 1;
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
}
