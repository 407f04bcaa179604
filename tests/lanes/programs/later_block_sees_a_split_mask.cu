// expect: assertion
#include <cassert>

__global__ void work(int*) {
  const unsigned mask = __activemask();
  assert(blockIdx.x != 5 || mask == ~0u);
}

int main() {
  int* data;
  cudaMalloc(&data, 4096);
  cudaMemset(data, 0, 4096);
  work<<<8, 32>>>(data);
  cudaFree(data);
}
