// Each block of `rotate` moves its own blockDim.x elements one place to the left, and the first of them to the end.
#include <turnstile.h>

__global__ void rotate(int* data);

constexpr int blocks = 2, threads = 64;
static __managed__ int data[blocks * threads];

int main() {
  int before[blocks * threads];
  TURNSTILE_ARBITRARY(before, blocks * threads);
  for (int i = 0; i < blocks * threads; ++i) data[i] = before[i];
  rotate<<<blocks, threads>>>(data);
  cudaDeviceSynchronize();
  for (int i = 0; i < blocks * threads; ++i)
    TURNSTILE_ASSERT(data[i] == before[i / threads * threads + (i + 1) % threads]);
}
