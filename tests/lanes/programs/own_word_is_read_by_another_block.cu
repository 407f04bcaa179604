// expect: assertion
// Within each block the atomic has no rival, but its result depends on which block is first.
#include <cassert>

__global__ void work(int* data) { assert(atomicAdd(data + threadIdx.x, 1) == blockIdx.x); }

int main() {
  int* data;
  cudaMalloc(&data, 4096);
  cudaMemset(data, 0, 4096);
  work<<<2, 32>>>(data);
  cudaFree(data);
}
