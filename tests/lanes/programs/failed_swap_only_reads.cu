// expect: verified
__global__ void work(int* data) {
  data[64 + blockIdx.x * 32 + threadIdx.x] = blockIdx.x == 0 ? atomicCAS(data + threadIdx.x, 5, 6) : data[threadIdx.x];
}

int main() {
  int* data;
  cudaMalloc(&data, 4096);
  cudaMemset(data, 0, 4096);
  work<<<2, 32>>>(data);
  cudaFree(data);
}
