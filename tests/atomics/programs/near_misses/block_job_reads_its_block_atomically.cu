// expect: assertion
// The last block reads its own number from shared memory, by an atomic that is contested elsewhere.
#include "../launch.h"
constexpr int blocks = 2, threads = 2, n = blocks * threads;
__device__ __noinline__ int add(int* to, int value) { return atomicAdd(to, value); }
__global__ void run(int* word, int* data, int* out) {
  __shared__ int own;
  __shared__ bool isLast;
  if (threadIdx.x == 0) own = blockIdx.x;
  __syncthreads();
  add(word + 1, 1);
  if (threadIdx.x == 0) {
    isLast = atomicAdd(word, 1) == blocks - 1;
    if (isLast) *out = add(&own, 0);
  }
  __syncthreads();
  if (isLast) data[threadIdx.x] = 1;
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  assert(*out == blocks - 1);
}
