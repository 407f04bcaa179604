// expect: out-of-bounds
// args: --grid 64 --block 256
// For the largest n, the counter overflows to a negative subscript after 131,072 iterations.
__global__ void scale(float* x, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) x[i] *= 2;
}
