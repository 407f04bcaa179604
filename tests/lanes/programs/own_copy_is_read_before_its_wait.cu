// expect: data-race
#include <cuda_pipeline.h>

__global__ void work(int* data) {
  __shared__ int staged[32];
  __pipeline_memcpy_async(&staged[threadIdx.x], data + threadIdx.x, 4);
  __pipeline_commit();
  __pipeline_wait_prior(1);
  data[32 + threadIdx.x] = staged[threadIdx.x];
}

int main() {
  int* data;
  cudaMalloc(&data, 4096);
  cudaMemset(data, 0, 4096);
  work<<<1, 32>>>(data);
  cudaFree(data);
}
