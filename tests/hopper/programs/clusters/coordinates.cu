// expect: verified
// Every way to ask for a place in a cluster, and a cluster as a group that is known only at run time.
#include <cooperative_groups.h>

#include <cassert>

namespace cg = cooperative_groups;

__device__ unsigned rankAfterSync(const cg::thread_group& group) {
  group.sync();
  return group.thread_rank() + 100 * group.size();
}

template <int height>
__global__ void __cluster_dims__(2, height) locate() {
  __shared__ unsigned rank;
  const cg::cluster_group cluster = cg::this_cluster();
  const cg::grid_group grid = cg::this_grid();
  assert(cluster.block_rank() == blockIdx.x % 2 + 2 * (blockIdx.y % height) && cluster.num_blocks() == 2 * height);
  assert(cluster.block_index().y == blockIdx.y % height && cluster.dim_blocks().y == height);
  assert(cluster.thread_index().x == blockIdx.x % 2 * 2 + threadIdx.x && cluster.dim_threads().x == 4);
  assert(grid.cluster_index().x == blockIdx.x / 2 && grid.dim_clusters().x == 2 && grid.num_clusters() == 4);
  assert(grid.cluster_rank() == blockIdx.x / 2 + 2 * (blockIdx.y / height) && __clusterDimIsSpecified());
  if (threadIdx.x == 0) rank = cluster.block_rank();
  assert(rankAfterSync(cluster) == cluster.thread_rank() + 100 * cluster.num_threads());
  const unsigned next = (rank + 1) % cluster.num_blocks();
  const unsigned* theirs = cluster.map_shared_rank(&rank, next);
  assert(*theirs == next && cluster.query_shared_rank(theirs) == next);
  assert(__isClusterShared(theirs) && !__isCtaShared(theirs) && __isCtaShared(&rank));
  cluster.barrier_wait(cluster.barrier_arrive());
}

int main() {
  locate<3><<<dim3(4, 6), 2>>>();
  return cudaDeviceSynchronize();
}
