// expect: data-race
// A section without fences passes nothing on.
#include "../launch.h"
constexpr int blocks = 1, threads = 3, n = blocks * threads;
#include <cuda/atomic>
__global__ void run(int* word, int* data, int* out) {
  while (atomicCAS(word, 0, 1) != 0) {}
  if (me() != n - 1) {
    __threadfence();
    *out += 1;
    __threadfence();
  }
  cuda::atomic_ref<int, cuda::thread_scope_device>(*word).store(0, cuda::memory_order_relaxed);
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
}
