// The PTX that the tests of copies share.
#pragma once

#include <cassert>
#include <cstdint>

__device__ inline uint32_t shared(const void* pointer) { return __cvta_generic_to_shared(pointer); }

__device__ inline uint32_t inBlock(const void* pointer, unsigned rank) {
  uint32_t address;
  asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(address) : "r"(shared(pointer)), "r"(rank));
  return address;
}

__device__ inline void initialize(uint64_t* barrier, unsigned arrivals) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(shared(barrier)), "r"(arrivals));
  asm volatile("fence.mbarrier_init.release.cluster;");
}

__device__ inline void arriveAndExpect(uint64_t* barrier, unsigned bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(shared(barrier)), "r"(bytes) : "memory");
}

__device__ inline void wait(uint64_t* barrier, unsigned parity) {
  asm volatile(
      "{ .reg .pred done; again: mbarrier.try_wait.parity.acquire.cluster.shared.b64 done, [%0], %1; @!done bra again; }" ::
          "r"(shared(barrier)),
      "r"(parity)
      : "memory");
}

__device__ inline void syncCluster() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }
__device__ inline void fenceProxy() { asm volatile("fence.proxy.async;" ::: "memory"); }
__device__ inline void commit() { asm volatile("cp.async.bulk.commit_group;"); }

template <int latest>
__device__ void waitForGroups() {
  asm volatile("cp.async.bulk.wait_group %0;" ::"n"(latest) : "memory");
}

template <int latest>
__device__ void waitForReads() {
  asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(latest) : "memory");
}

__device__ inline void load(void* to, const void* from, unsigned bytes, uint64_t* barrier) {
  asm volatile(
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(shared(to)),
      "l"(from), "r"(bytes), "r"(shared(barrier))
      : "memory");
}

__device__ inline void store(void* to, const void* from, unsigned bytes) {
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(to), "r"(shared(from)), "r"(bytes)
               : "memory");
}

__device__ inline void loadBox(void* to, const void* map, int x, int y, uint64_t* barrier) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];" ::"r"(
          shared(to)),
      "l"(map), "r"(x), "r"(y), "r"(shared(barrier))
      : "memory");
}

__device__ inline void storeBox(const void* map, int x, int y, const void* from) {
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(map), "r"(x), "r"(y),
               "r"(shared(from))
               : "memory");
}

// Managed memory that holds 0, 1, 2 and so on.
inline int* countingTo(int count) {
  int* numbers;
  cudaMallocManaged(&numbers, count * sizeof(int));
  for (int i = 0; i < count; ++i) numbers[i] = i;
  return numbers;
}
