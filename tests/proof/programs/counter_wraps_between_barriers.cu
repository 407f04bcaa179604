// expect: out-of-bounds
// args: --grid 2 --block 32
__global__ void tiles(const float* in, float* out, int n) {
  __shared__ float tile[32];
  float sum = 0;
  for (int base = 0; base < n; base += 32) {
    tile[threadIdx.x] = in[base + (int)threadIdx.x];
    __syncthreads();
    sum += tile[31 - threadIdx.x];
    __syncthreads();
    out[blockIdx.x * 32 + threadIdx.x] = sum + in[base];
  }
}
