// expect: verified
// Each block of a cluster loads one half of a tile for both.
#include "../instructions.h"

#ifndef MASK
#define MASK 3
#endif

__global__ void __cluster_dims__(2, 1, 1) share(const int* in, int* out) {
  __shared__ alignas(16) int tile[64];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) initialize(&full, 1);
#ifdef ONLY_OWN_BLOCK
  __syncthreads();
#else
  syncCluster();
#endif
  if (threadIdx.x == 0) {
    const int start = 32 * blockIdx.x;
    arriveAndExpect(&full, sizeof tile);
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], [%1], 128, [%2], %3;" ::
            "r"(shared(tile + start)),
        "l"(in + start), "r"(shared(&full)), "h"(uint16_t(MASK))
        : "memory");
  }
  wait(&full, 0);
  out[64 * blockIdx.x + threadIdx.x] = tile[threadIdx.x];
}

int main() {
  int* out = countingTo(128);
  share<<<2, 64>>>(countingTo(64), out);
  cudaDeviceSynchronize();
  for (int i = 0; i < 128; ++i) assert(out[i] == i % 64);
}
