__global__ void sum(const unsigned* in, unsigned* total, int n) {
  __shared__ unsigned partial[8];
  int t = threadIdx.x;
  partial[t] = 0;
  for (int round = 0; round < n / 8; ++round) partial[t] += in[round * 8 + t];
  __syncthreads();
  for (int stride = 4; stride > 0; stride /= 2) {
    if (t < stride) partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0) *total = partial[0];
}
