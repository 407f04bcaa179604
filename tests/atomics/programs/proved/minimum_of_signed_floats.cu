// expect: verified
// A compare-and-swap loop that gives up once it has nothing to add.
#include "../launch.h"
constexpr int blocks = 4, threads = 64, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  const float own = me() - 100.5f;
  int old = atomicAdd(word, 0);
  while (own < __int_as_float(old)) {
    const int assumed = old;
    old = atomicCAS(word, assumed, __float_as_int(own));
    if (old == assumed) break;
  }
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  assert(*reinterpret_cast<float*>(word) == -100.5f);
}
