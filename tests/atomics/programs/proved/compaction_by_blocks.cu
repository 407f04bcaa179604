// expect: verified
// A block counts its elements in shared memory, and draws one range for all of them.
#include "../launch.h"
constexpr int blocks = 6, threads = 64, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  __shared__ int count, base;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  const int place = me() % 3 == 0 ? atomicAdd(&count, 1) : 0;
  if (me() % 3 == 0) data[blockIdx.x * threads + place] = me();
  __syncthreads();
  if (threadIdx.x == 0) base = atomicAdd(word, count);
  __syncthreads();
  if (threadIdx.x < count) out[base + threadIdx.x] = data[me()];
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  assert(*word == n / 3);
}
