// expect: verified
// The host copies a map to global memory, where the kernel gives it another address.
#include "../matrix_map.h"

__global__ void copy(CUtensorMap* map, int* other) {
  __shared__ alignas(128) int tile[4];
  __shared__ uint64_t full;
#ifndef AS_COPIED
  asm volatile("tensormap.replace.tile.global_address.global.b1024.b64 [%0], %1;" ::"l"(map), "l"(other));
#ifndef NO_RELEASE
  asm volatile("fence.proxy.tensormap::generic.release.gpu;");
#endif
#endif
#ifndef NO_ACQUIRE
  asm volatile("fence.proxy.tensormap::generic.acquire.sys [%0], 128;" ::"l"(map));
#endif
  initialize(&full, 1);
  arriveAndExpect(&full, sizeof tile);
  loadBox(tile, map, 0, 0, &full);
  wait(&full, 0);
#ifndef AS_COPIED
  assert(tile[1] == 5);
#endif
}

int main() {
  int* numbers = countingTo(8);
  const CUtensorMap map = mapOf(numbers, 4, 1, 4, 4, 1);
  CUtensorMap* onDevice;
  cudaMalloc(&onDevice, sizeof map);
  cudaMemcpy(onDevice, &map, sizeof map, cudaMemcpyHostToDevice);
  copy<<<1, 1>>>(onDevice, numbers + 4);
  return cudaDeviceSynchronize();
}
