// expect: verified
// Each block waits for the one before it.
#include "../launch.h"
constexpr int blocks = 200, threads = 1, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  if (me() > 0) while (atomicAdd(&word[me() - 1], 0) == 0) {}
  __threadfence();
  out[me() + 1] = out[me()] + me();
  __threadfence();
  atomicExch(&word[me()], 1);
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  assert(out[n] == n * (n - 1) / 2);
}
