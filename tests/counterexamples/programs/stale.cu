// expect: assertion
// The host refills d between two launches.
#include <cassert>
__global__ void first(int *d) { d[threadIdx.x] = 7; }
__global__ void second(int *d) { assert(d[threadIdx.x] == 7); }
int main() {
  int *d, h[4] = {1, 2, 3, 4};
  cudaMalloc(&d, sizeof h);
  first<<<1, 4>>>(d);
  cudaDeviceSynchronize();
  cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
  second<<<1, 4>>>(d);
  cudaDeviceSynchronize();
}
