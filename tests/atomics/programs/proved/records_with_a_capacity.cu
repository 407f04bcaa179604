// expect: verified
// Tickets that stay below a capacity choose where structures go.
#include "../launch.h"
constexpr int blocks = 4, threads = 64, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  const int ticket = atomicAdd(word, 1);
  if (ticket < 2 * n) reinterpret_cast<int2*>(out)[ticket] = make_int2(me(), 2 * me());
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  for (int i = 0; i < n; i++) assert(out[2 * i + 1] == 2 * out[2 * i]);
}
