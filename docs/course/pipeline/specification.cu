// One block of 64 threads of `mirror` reverses each of `tiles` runs of 64 elements, from `in` to `out`.
#include <turnstile.h>

__global__ void mirror(const int* in, int* out, int tiles);

constexpr int threads = 64, tiles = 4;
static __managed__ int in[tiles * threads], out[tiles * threads];

int main() {
  int before[tiles * threads];
  TURNSTILE_ARBITRARY(before, tiles * threads);
  for (int i = 0; i < tiles * threads; ++i) in[i] = before[i];
  mirror<<<1, threads>>>(in, out, tiles);
  cudaDeviceSynchronize();
  for (int i = 0; i < tiles * threads; ++i)
    TURNSTILE_ASSERT(out[i] == before[i / threads * threads + threads - 1 - i % threads]);
}
