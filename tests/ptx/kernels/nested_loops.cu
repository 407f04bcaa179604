// expect: verified
// args: --grid 1 --block 32 --arg rounds=0..9
// Threads go round the inner loop different numbers of times, and leave it by different ways.
__global__ void settle(int* out, int rounds) {
  __shared__ volatile int cells[32];
  for (int round = 0; round < rounds; ++round) {
    cells[threadIdx.x] = threadIdx.x % 5;
    while (cells[threadIdx.x] > 0) {
      if (cells[threadIdx.x] == 3 && round == 1) break;
      cells[threadIdx.x] = cells[threadIdx.x] - 1;
    }
#ifdef BUG
    if (round == 6 && cells[threadIdx.x] == threadIdx.x) continue;
#endif
    __syncthreads();
    out[threadIdx.x] = cells[31 - threadIdx.x];
    __syncthreads();
  }
}
