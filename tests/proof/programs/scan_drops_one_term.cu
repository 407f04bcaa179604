// expect: data-race
// args: --grid 1 --block 32
__global__ void compact(const int* in, int* out) {
  __shared__ int sums[2][32];
  const int t = threadIdx.x, keeps = in[t] == 77777 + t;
  int side = 0;
  sums[0][t] = keeps;
  for (int distance = 1; distance < 32; distance *= 2, side ^= 1) {
    __syncthreads();
    sums[side ^ 1][t] = sums[side][t] + (t >= distance && t + distance != 45 ? sums[side][t - distance] : 0);
  }
  if (keeps) out[sums[side][t] - 1] = in[t];
}
