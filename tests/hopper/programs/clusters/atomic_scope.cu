// expect: verified
// Both blocks count in the shared memory of the first.
#include <cooperative_groups.h>

#ifndef ADD
#define ADD atomicAdd
#endif

__global__ void __cluster_dims__(2) count() {
  __shared__ int total;
  const auto cluster = cooperative_groups::this_cluster();
  if (threadIdx.x == 0) total = 0;
  cluster.sync();
  ADD(cluster.map_shared_rank(&total, 0), 1);
  cluster.sync();
}

int main() {
  count<<<2, 32>>>();
  return cudaDeviceSynchronize();
}
