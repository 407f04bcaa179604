// expect: verified
// A map is changed once the copies that use it are complete.
#include "../matrix_map.h"

__global__ void __cluster_dims__(2) copy(CUtensorMap* map) {
  __shared__ alignas(128) int tile[4];
  __shared__ uint64_t full;
  if (blockIdx.x == 0) {
    asm volatile("fence.proxy.tensormap::generic.acquire.sys [%0], 128;" ::"l"(map));
    initialize(&full, 1);
    arriveAndExpect(&full, sizeof tile);
    loadBox(tile, map, 0, 0, &full);
#ifndef IN_FLIGHT
    wait(&full, 0);
#endif
  }
  syncCluster();
#ifdef BY_SAME_BLOCK
  if (blockIdx.x == 0) *map = CUtensorMap();
#else
  if (blockIdx.x == 1) asm volatile("tensormap.replace.tile.global_dim.global.b1024.b32 [%0], 0, 2;" ::"l"(map));
#endif
  if (blockIdx.x == 0) wait(&full, 0);
}

int main() {
  const CUtensorMap map = mapOf(countingTo(4), 4, 1, 4, 4, 1);
  CUtensorMap* onDevice;
  cudaMalloc(&onDevice, sizeof map);
  cudaMemcpy(onDevice, &map, sizeof map, cudaMemcpyHostToDevice);
  copy<<<2, 1>>>(onDevice);
  return cudaDeviceSynchronize();
}
