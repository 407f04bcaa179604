// expect: assertion
// Sums of floats do not commute.
#include "../launch.h"
constexpr int blocks = 1, threads = 3, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  const float own = me() == 0 ? 1 << 24 : 1;
  int old = atomicAdd(word, 0), assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, __float_as_int(__int_as_float(assumed) + own));
  } while (old != assumed);
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  assert(*reinterpret_cast<float*>(word) == 1 << 24);
}
