// expect: verified
// args: --grid 1 --block 32
// An address of 32 bits that overruns one array must not be taken for one in the next.
__global__ void pass(int* out) {
  __shared__ int first[32];
  __shared__ int second[32];
  first[threadIdx.x] = 1;
  second[threadIdx.x] = 2;
  __syncthreads();
#ifdef BUG
  out[threadIdx.x] = first[threadIdx.x + 1] + second[threadIdx.x ^ 1];
#else
  out[threadIdx.x] = first[(threadIdx.x + 1) % 32] + second[threadIdx.x ^ 1];
#endif
}
