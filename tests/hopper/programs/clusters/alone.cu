// expect: verified
// args: --grid 1..4 --block 32 --cluster 2
// Of a range of grids, those that divide into the clusters are checked.
#include <cooperative_groups.h>

__global__ void exchange(int* data) {
  __shared__ int own[32];
  const auto cluster = cooperative_groups::this_cluster();
  own[threadIdx.x] = data[blockIdx.x * 32 + threadIdx.x];
  cluster.sync();
  data[blockIdx.x * 32 + threadIdx.x] = cluster.map_shared_rank(own, cluster.block_rank() ^ 1)[threadIdx.x];
  cluster.sync();
}
