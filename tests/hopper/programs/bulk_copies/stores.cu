// expect: verified
// Two buffers take turns. One is refilled when its store has read it, and the output is read when all have written.
#include "../instructions.h"

#ifndef LATEST
#define LATEST 1
#endif

constexpr int rounds = 4;

__global__ void fill(int* out) {
  __shared__ alignas(16) int buffers[2][32];
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x == 0) waitForReads<LATEST>();
    __syncthreads();
    buffers[round % 2][threadIdx.x] = round;
    fenceProxy();
    __syncthreads();
    if (threadIdx.x != 0) continue;
    store(out + 32 * round, buffers[round % 2], sizeof buffers[0]);
#ifndef NO_COMMIT
    commit();
#endif
  }
#ifndef LEAVES
  if (threadIdx.x != 0) return;
#ifdef ONLY_READS
  waitForReads<0>();
#else
  waitForGroups<0>();
#endif
  assert(out[32 * rounds - 1] == rounds - 1);
#endif
}

int main() {
  int* out = countingTo(32 * rounds);
  fill<<<1, 32>>>(out);
  cudaDeviceSynchronize();
  for (int i = 0; i < 32 * rounds; ++i) assert(out[i] == i / 32);
}
