// One block of `reverse` reverses the first n elements, and leaves the others as they are.
#include <turnstile.h>

__global__ void reverse(int* data, int n);

constexpr int threads = 40;
static __managed__ int data[threads];

int main() {
  const int n = TURNSTILE_INPUT(N, 1, threads);
  int before[threads];
  TURNSTILE_ARBITRARY(before, threads);
  for (int i = 0; i < threads; ++i) data[i] = before[i];
  reverse<<<1, threads>>>(data, n);
  cudaDeviceSynchronize();
  for (int i = 0; i < threads; ++i) TURNSTILE_ASSERT(data[i] == before[i < n ? n - 1 - i : i]);
}
