// expect: verified
// The blocks of a cluster that the launch sizes count into each other's shared memory.
#include <cooperative_groups.h>

#include <cassert>

namespace cg = cooperative_groups;

constexpr int threads = 32, blocks = 4;

__global__ void count(int* totals) {
  __shared__ int bins[threads];
  const cg::cluster_group cluster = cg::this_cluster();
  bins[threadIdx.x] = 0;
#ifdef ONLY_OWN_BLOCK
  __syncthreads();
#else
  cluster.sync();
#endif
  for (int rank = 0; rank < cluster.num_blocks(); ++rank) atomicAdd(cluster.map_shared_rank(bins, rank) + threadIdx.x, 1);
  cluster.sync();
  totals[blockIdx.x * threads + threadIdx.x] = bins[threadIdx.x];
}

int main() {
  int* totals;
  cudaMallocManaged(&totals, 2 * blocks * threads * sizeof(int));
  cudaLaunchAttribute size{cudaLaunchAttributeClusterDimension};
  size.val.clusterDim = {blocks, 1, 1};
  const cudaLaunchConfig_t configuration{2 * blocks, threads, 0, nullptr, &size, 1};
  cudaLaunchKernelEx(&configuration, count, totals);
  cudaDeviceSynchronize();
  for (int i = 0; i < 2 * blocks * threads; ++i) assert(totals[i] == blocks);
  cudaFree(totals);
}
