// Each macro adds something that is not modelled to a program that verifies.
#include "programs/matrix_map.h"

__global__ void copy(CUtensorMap* map, int* numbers) {
  __shared__ alignas(128) int tile[4];
  __shared__ uint64_t full;
  asm volatile("fence.proxy.tensormap::generic.acquire.sys [%0], 128;" ::"l"(map));
  initialize(&full, 1);
  arriveAndExpect(&full, sizeof tile);
  loadBox(tile, map, 0, 0, &full);
#ifdef EDITS_MAP_IN_USE
  asm volatile("tensormap.replace.tile.global_address.global.b1024.b64 [%0], %1;" ::"l"(map), "l"(numbers));
#endif
  wait(&full, 0);
#ifdef REDUCES_HALVES
  asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.noftz.f16 [%0], [%1], 16;" ::"l"(numbers),
               "r"(shared(tile)));
#endif
}

int main() {
  int* numbers = countingTo(4);
#ifdef NARROW_BOX
  const CUtensorMap map = mapOf(numbers, 4, 1, 4, 4, 1, CU_TENSOR_MAP_SWIZZLE_64B);
#else
  const CUtensorMap map = mapOf(numbers, 4, 1, 4, 4, 1);
#endif
  CUtensorMap* onDevice;
  cudaMalloc(&onDevice, sizeof map);
  cudaMemcpy(onDevice, &map, sizeof map, cudaMemcpyHostToDevice);
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t configuration{1, 1, 0, cudaStreamPerThread, &early, 1};
#ifdef OVERLAPS_IN_GRAPH
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
#endif
  cudaLaunchKernelEx(&configuration, copy, onDevice, numbers);
  return cudaDeviceSynchronize();
}
