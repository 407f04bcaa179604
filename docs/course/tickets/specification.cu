// Each block of `gather` has one thread, and doubles its element of `in` into `parts`. The block that finishes last
// stores their sum in *total. *tickets starts as 0.
// forbids: __threadfence __threadfence_system
#include <turnstile.h>

__global__ void gather(const unsigned* in, unsigned* parts, unsigned* tickets, unsigned* total);

constexpr int blocks = 3;
static __managed__ unsigned in[blocks], parts[blocks], tickets, total;

int main() {
  TURNSTILE_ARBITRARY(in, blocks);
  unsigned expected = 0;
  for (unsigned number : in) expected += 2 * number;
  gather<<<blocks, 1>>>(in, parts, &tickets, &total);
  cudaDeviceSynchronize();
  TURNSTILE_ASSERT(total == expected);
}
