// expect: assertion
// Unsigned values whose top bit is set.
#include <cassert>
__global__ void k(unsigned char *px, unsigned *h) {
  px[threadIdx.x] = 200 + threadIdx.x;
  h[threadIdx.x] = 3000000000u;
  __syncthreads();
  assert(px[threadIdx.x] < 128);
}
int main() {
  unsigned char *px; unsigned *h;
  cudaMalloc(&px, 2); cudaMalloc(&h, 8);
  k<<<1, 2>>>(px, h);
  cudaDeviceSynchronize();
}
