// expect: uninitialized-read
// args: --grid 1 --block 2..1024
// Only a block of odd size has a thread without a partner.
__global__ void k(int* out) {
  __shared__ int s[1024];
  s[threadIdx.x] = 1;
  __syncthreads();
  out[threadIdx.x] = s[threadIdx.x ^ 1];
}
