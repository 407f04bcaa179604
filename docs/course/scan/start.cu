__global__ void scan(const unsigned* in, unsigned* out) {
  __shared__ unsigned sums[16];
  int t = threadIdx.x;
  sums[t] = in[t];
  for (int distance = 1; distance < 8; distance *= 2) {
    __syncthreads();
    unsigned left = t >= distance ? sums[t - distance] : 0;
    __syncthreads();
    sums[t] += left;
  }
  out[t] = sums[t];
}
