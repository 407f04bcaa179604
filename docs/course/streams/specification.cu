// `enqueue` has `first` double the n elements of `data`, and then has `second` add one to each. The caller waits only
// for `second`, and `enqueue` must not make the host wait.
// forbids: cudaDeviceSynchronize cudaStreamSynchronize cudaEventSynchronize cudaMemcpy
#include <turnstile.h>

void enqueue(unsigned* data, int n, cudaStream_t first, cudaStream_t second);

constexpr int n = 4;
static __managed__ unsigned data[n];

int main() {
  unsigned before[n];
  TURNSTILE_ARBITRARY(before, n);
  for (int i = 0; i < n; ++i) data[i] = before[i];
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  enqueue(data, n, first, second);
  cudaStreamSynchronize(second);
  for (int i = 0; i < n; ++i) TURNSTILE_ASSERT(data[i] == 2 * before[i] + 1);
  cudaStreamDestroy(first);
  cudaStreamDestroy(second);
}
