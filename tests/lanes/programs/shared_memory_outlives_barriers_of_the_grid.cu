// expect: verified
#include <cooperative_groups.h>

#include <cassert>

__global__ void work(int* data) {
  __shared__ int kept[32];
  const int own = blockIdx.x * 32 + threadIdx.x;
  kept[threadIdx.x] = own;
  for (int i = 0; i < 5; ++i) {
    const int seen = data[own ^ 32];
    cooperative_groups::this_grid().sync();
    data[own] = seen + kept[31 - threadIdx.x];
    cooperative_groups::this_grid().sync();
  }
  assert(data[own] == 3 * (own ^ 31) + 2 * (own ^ 63));
}

int main() {
  int* data;
  cudaMalloc(&data, 4096);
  cudaMemset(data, 0, 4096);
  void* arguments[] = {&data};
  cudaLaunchCooperativeKernel((void*)work, 2, 32, arguments);
  cudaFree(data);
}
