// One block of 8 threads of `sum` stores the sum of the n elements of `in` in *total.
#include <turnstile.h>

__global__ void sum(const unsigned* in, unsigned* total, int n);

static __managed__ unsigned in[20], total;

int main() {
  const int n = TURNSTILE_INPUT(N, 1, 20);
  TURNSTILE_ARBITRARY(in, 20);
  unsigned expected = 0;
  for (int i = 0; i < n; ++i) expected += in[i];
  sum<<<1, 8>>>(in, &total, n);
  cudaDeviceSynchronize();
  TURNSTILE_ASSERT(total == expected);
  TURNSTILE_REACHABLE("the sum is compared");
}
