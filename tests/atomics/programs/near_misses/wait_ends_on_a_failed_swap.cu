// expect: data-race
// The wait also ends on 1, which the swap does not acquire.
#include <cuda/atomic>

#include "../launch.h"
constexpr int blocks = 2, threads = 1, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(*word);
  if (me() == 0) {
    *data = 7;
    flag.store(1, cuda::memory_order_release);
    flag.store(2, cuda::memory_order_release);
  } else {
    int seen;
    do {
      seen = 2;
      flag.compare_exchange_strong(seen, 2, cuda::memory_order_acquire, cuda::memory_order_relaxed);
    } while (seen == 0);
    *out = *data;
  }
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
}
