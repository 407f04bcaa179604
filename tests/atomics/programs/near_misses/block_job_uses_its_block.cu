// expect: assertion
// The rest of the block knows which block it is.
#include "../launch.h"
constexpr int blocks = 2, threads = 2, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  const int own = threadIdx.x * blockIdx.x;
  __shared__ int tile;
  if (threadIdx.x == 0) tile = atomicAdd(word, 1);
  __syncthreads();
  if (tile == 1 && threadIdx.x == 1) *out = own;
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  assert(*out == 1);
}
