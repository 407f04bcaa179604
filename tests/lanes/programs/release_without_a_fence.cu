// expect: data-race
__global__ void work(int* data) {
  int* flag = data + 512;
  if (blockIdx.x == 0) {
    data[threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x == 0) {
      atomicAdd(flag, 1);
    }
  } else if (threadIdx.x == 0 && atomicAdd(flag, 0) == 1) {
    __threadfence();
    data[256] = data[31];
  }
}

int main() {
  int* data;
  cudaMalloc(&data, 4096);
  cudaMemset(data, 0, 4096);
  work<<<2, 32>>>(data);
  cudaFree(data);
}
