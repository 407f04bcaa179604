// A tile with the swizzle of 128 bytes, which threads read as if it began a period of that swizzle. The including file
// defines TILE, which declares `full` and `tile`.
#pragma once

#include "../matrix_map.h"

template <class Number>
__device__ Number roundUp(Number number, Number alignment) {
  return (number + alignment - 1) / alignment * alignment;
}

// As the allocators of kernel libraries do it.
struct Allocator {
  int* next;

  template <int alignment>
  __device__ int* take() {
    const auto address = reinterpret_cast<uint64_t>(next);
    if (address % alignment != 0) next = reinterpret_cast<int*>(address + (alignment - address % alignment));
    return next;
  }
};

__global__ void copy(const __grid_constant__ CUtensorMap map) {
  TILE;
#ifdef BARRIER_FOLLOWS
  __shared__ uint64_t full;
#endif
  if (threadIdx.x == 0) initialize(&full, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    arriveAndExpect(&full, 1024);
    loadBox(tile, &map, 0, 0, &full);
  }
  wait(&full, 0);
  const int index = threadIdx.x * 32;
#ifdef BY_ADDRESS
  const auto pointer = reinterpret_cast<uintptr_t>(tile + index);
  assert(*reinterpret_cast<int*>(pointer ^ (pointer & 0x380) >> 3) == index);
#else
  assert(tile[index ^ threadIdx.x * 4] == index);
#endif
}

int main() {
  copy<<<1, 8, 2048>>>(mapOf(countingTo(256), 32, 8, 32, 32, 8, CU_TENSOR_MAP_SWIZZLE_128B));
  return cudaDeviceSynchronize();
}
