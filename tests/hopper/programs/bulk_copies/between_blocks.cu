// expect: verified
// Each block sends its neighbour a row, a pair of numbers, and two parts of a sum.
#include "../instructions.h"

__global__ void __cluster_dims__(2, 1, 1) exchange() {
  __shared__ alignas(16) int sent[4], received[4], sums[4], pair[2];
  __shared__ uint64_t full;
  const int own = blockIdx.x, other = own ^ 1;
  for (int i = 0; i < 4; ++i) sent[i] = own + i, sums[i] = 100;
  initialize(&full, 1);
  fenceProxy();
  syncCluster();
  arriveAndExpect(&full, 16 + 16 + 8 + 4);
#ifdef OWN_BARRIER
  const uint32_t barrier = inBlock(&full, own);
#else
  const uint32_t barrier = inBlock(&full, other);
#endif
  asm volatile("cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], 16, [%2];" ::"r"(
                   inBlock(received, other)),
               "r"(shared(sent)), "r"(barrier));
  asm volatile(
      "cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes.add.s32 [%0], [%1], 16, [%2];" ::"r"(
          inBlock(sums, other)),
      "r"(shared(sent)), "r"(barrier));
  asm volatile("st.async.shared::cluster.mbarrier::complete_tx::bytes.v2.s32 [%0], {%1, 7}, [%2];" ::"r"(
                   inBlock(pair, other)),
               "r"(own), "r"(barrier));
  asm volatile("red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.s32 [%0], -50, [%1];" ::"r"(
                   inBlock(sums, other)),
               "r"(barrier));
#ifdef READS_EARLY
  assert(pair[1] != 8);
#endif
  wait(&full, 0);
  assert(received[3] == other + 3 && pair[0] == other && pair[1] == 7 && sums[0] == 50 + other && sums[1] == 101 + other);
#ifndef LEAVES
  syncCluster();
#endif
}

int main() {
  exchange<<<2, 1>>>();
  return cudaDeviceSynchronize();
}
