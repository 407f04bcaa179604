// expect: out-of-bounds
// args: --max-states 10
__global__ void work(int* data) { data[1 + atomicAdd(data, 1)] = 1; }

int main() {
  int* data;
  cudaMalloc(&data, 4096);
  cudaMemset(data, 0, 4096);
  work<<<4, 256>>>(data);
  cudaFree(data);
}
