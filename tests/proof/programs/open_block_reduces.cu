// expect: verified
// args: --grid any --block 1..1024
__global__ void k(const float* in, float* out) {
  __shared__ float s[1024];
  const unsigned t = threadIdx.x;
  s[t] = in[(size_t)blockIdx.x * blockDim.x + t];
  for (unsigned stride = 512; stride > 0; stride /= 2) {
    __syncthreads();
    if (t < stride && t + stride < blockDim.x) s[t] += s[t + stride];
  }
  if (t == 0) out[blockIdx.x] = s[0];
}
