// expect: verified
// Reductions of several blocks into one place do not race.
#include "../instructions.h"

struct alignas(16) Totals {
  float sums[4];
  int least[4];
  unsigned most[4];
};

#define REDUCE(how, member)                                                                               \
  asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group." how " [%0], [%1], 16;" ::"l"(all->member), \
               "r"(shared(own.member)))

__global__ void reduce(Totals* all) {
  __shared__ Totals own;
  for (int i = 0; i < 4; ++i) own.sums[i] = i, own.least[i] = own.most[i] = blockIdx.x - 1;
  fenceProxy();
  REDUCE("add.f32", sums);
  REDUCE("min.s32", least);
  REDUCE("max.u32", most);
#ifdef ALSO_STORES
  if (blockIdx.x == 2) store(all->sums, own.sums, 16);
#endif
  commit();
  waitForGroups<0>();
}

int main() {
  Totals* all;
  cudaMallocManaged(&all, sizeof *all);
  *all = {};
  reduce<<<3, 1>>>(all);
  cudaDeviceSynchronize();
  assert(all->sums[2] == 6 && all->least[1] == -1 && all->most[3] == ~0U);
}
