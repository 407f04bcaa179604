// expect: verified
// The host puts a second map where a launch has used the first.
#include "../matrix_map.h"

__global__ void copy(const CUtensorMap* map) {
  __shared__ alignas(128) int tile[4];
  __shared__ uint64_t full;
#ifndef NO_ACQUIRE
  asm volatile("fence.proxy.tensormap::generic.acquire.sys [%0], 128;" ::"l"(map));
#endif
  initialize(&full, 1);
  arriveAndExpect(&full, sizeof tile);
  loadBox(tile, map, 0, 0, &full);
  wait(&full, 0);
}

int main() {
  int* numbers = countingTo(8);
  CUtensorMap* onDevice;
  cudaMalloc(&onDevice, sizeof(CUtensorMap));
  for (int start = 0; start < 8; start += 4) {
    const CUtensorMap map = mapOf(numbers + start, 4, 1, 4, 4, 1);
    cudaMemcpy(onDevice, &map, sizeof map, cudaMemcpyHostToDevice);
    copy<<<2, 1>>>(onDevice);
#ifdef REALLOCATES
    cudaFree(onDevice);
    cudaMalloc(&onDevice, sizeof(CUtensorMap));
#endif
  }
  return cudaDeviceSynchronize();
}
