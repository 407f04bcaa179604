// expect: barrier-divergence
#include <cooperative_groups.h>

__global__ void work(int* data) {
  cooperative_groups::this_grid().sync();
  if (blockIdx.x == 1) cooperative_groups::this_grid().sync();
}

int main() {
  int* data;
  cudaMalloc(&data, 4096);
  cudaMemset(data, 0, 4096);
  void* arguments[] = {&data};
  cudaLaunchCooperativeKernel((void*)work, 2, 32, arguments);
  cudaFree(data);
}
