// expect: data-race
// The swap fails if the flag is up, and then it is relaxed.
#include <cuda/atomic>

#include "../launch.h"
constexpr int blocks = 2, threads = 1, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(*word);
  if (me() == 1) {
    *data = 7;
    flag.store(1, cuda::memory_order_release);
  } else {
    int seen = 0, value = 7;
    if (!flag.compare_exchange_strong(seen, 0, cuda::memory_order_acquire, cuda::memory_order_relaxed)) value = *data;
    *out = value;
  }
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
}
