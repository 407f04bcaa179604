// expect: verified
// The whole of the last block adds up the parts, and resets the counter.
#include "../launch.h"
constexpr int blocks = 64, threads = 32, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  __shared__ bool isLast;
  if (threadIdx.x == 0) {
    data[blockIdx.x] = blockIdx.x;
    __threadfence();
    isLast = atomicInc(reinterpret_cast<unsigned*>(word), blocks) == blocks - 1;
    __threadfence();
  }
  __syncthreads();
  if (!isLast) return;
  for (int i = threadIdx.x; i < blocks; i += threads) atomicAdd(out, data[i]);
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  assert(*out == blocks * (blocks - 1) / 2);
}
