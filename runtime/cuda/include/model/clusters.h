// The intrinsics of clusters, each as its PTX.
#pragma once

#include "threads.h"

#define __TURNSTILE_NUMBER(name, special)             \
  __TURNSTILE_DEVICE unsigned name() {                \
    unsigned number;                                  \
    asm("mov.u32 %0, %%" special ";" : "=r"(number)); \
    return number;                                    \
  }
#define __TURNSTILE_COORDINATES(name, special)     \
  __TURNSTILE_DEVICE dim3 name() {                 \
    unsigned x, y, z;                              \
    asm("mov.u32 %0, %%" special ".x;" : "=r"(x)); \
    asm("mov.u32 %0, %%" special ".y;" : "=r"(y)); \
    asm("mov.u32 %0, %%" special ".z;" : "=r"(z)); \
    return {x, y, z};                              \
  }
__TURNSTILE_NUMBER(__clusterRelativeBlockRank, "cluster_ctarank")
__TURNSTILE_NUMBER(__clusterSizeInBlocks, "cluster_nctarank")
__TURNSTILE_COORDINATES(__clusterDim, "cluster_nctaid")
__TURNSTILE_COORDINATES(__clusterRelativeBlockIdx, "cluster_ctaid")
__TURNSTILE_COORDINATES(__clusterGridDimInClusters, "nclusterid")
__TURNSTILE_COORDINATES(__clusterIdx, "clusterid")
#undef __TURNSTILE_NUMBER
#undef __TURNSTILE_COORDINATES

__TURNSTILE_DEVICE unsigned __clusterDimIsSpecified() {
  if (__clusterSizeInBlocks() == 1) __ts_unsupported("whether a cluster of one block has been asked for");
  return 1;
}

__TURNSTILE_DEVICE void __cluster_barrier_arrive() { asm volatile("barrier.cluster.arrive;"); }
__TURNSTILE_DEVICE void __cluster_barrier_arrive_relaxed() { asm volatile("barrier.cluster.arrive.relaxed;"); }
__TURNSTILE_DEVICE void __cluster_barrier_wait() { asm volatile("barrier.cluster.wait;"); }
__TURNSTILE_DEVICE void __threadfence_cluster() { asm volatile("fence.sc.cluster;"); }

__TURNSTILE_DEVICE void* __cluster_map_shared_rank(const void* pointer, unsigned block) {
  void* mapped;
  asm("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(pointer), "r"(block));
  return mapped;
}
__TURNSTILE_DEVICE unsigned __cluster_query_shared_rank(const void* pointer) {
  unsigned block;
  asm("getctarank.u64 %0, %1;" : "=r"(block) : "l"(pointer));
  return block;
}
__TURNSTILE_DEVICE uint2 __cluster_map_shared_multicast(const void* pointer, unsigned blocks) {
  return {unsigned(__cvta_generic_to_shared(pointer)), blocks};
}

__TURNSTILE_DEVICE unsigned __isCtaShared(const void* pointer) { return __isShared(pointer); }
__TURNSTILE_DEVICE unsigned __isClusterShared(const void* pointer) {
  return __ts_inspect(__TS_SPACE, pointer) == __TS_SHARED;
}
