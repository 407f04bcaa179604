// Each warp of `rotate` moves its own 32 elements one place to the left, and the first of them to the end.
// forbids: __syncthreads __syncwarp sync
#include <turnstile.h>

__global__ void rotate(int* data);

constexpr int threads = 64;
static __managed__ int data[threads];

int main() {
  int before[threads];
  TURNSTILE_ARBITRARY(before, threads);
  for (int i = 0; i < threads; ++i) data[i] = before[i];
  rotate<<<1, threads>>>(data);
  cudaDeviceSynchronize();
  for (int i = 0; i < threads; ++i) TURNSTILE_ASSERT(data[i] == before[i / 32 * 32 + (i + 1) % 32]);
}
