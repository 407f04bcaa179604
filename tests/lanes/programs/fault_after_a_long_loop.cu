// expect: out-of-bounds
// A replay preempts the threads of the first block, which the lanes have run to their end.
__global__ void work(int* data) {
  unsigned x = threadIdx.x;
  if (blockIdx.x == 0) {
    for (int i = 0; i < 40000; ++i) x = x * 3 + i;
    data[threadIdx.x] = x;
  } else if (__activemask() != ~0u) {
    data[1024] = 1;
  }
}

int main() {
  int* data;
  cudaMalloc(&data, 4096);
  cudaMemset(data, 0, 4096);
  work<<<2, 32>>>(data);
  cudaFree(data);
}
