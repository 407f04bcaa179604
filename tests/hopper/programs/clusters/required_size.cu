// expect: verified
// A launch may repeat the size that its kernel requires. Such a kernel may count on the shared memory of sm_90.
#include <cassert>

#ifndef SIZE
#define SIZE 2
#endif

__global__ void __cluster_dims__(2, 1, 1) pairs() {}

int main() {
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, pairs);
  assert(attributes.requiredClusterWidth == 2 && attributes.requiredClusterDepth == 1);
  assert(cudaFuncSetAttribute(pairs, cudaFuncAttributeRequiredClusterWidth, 4) == cudaErrorNotPermitted);
  cudaFuncSetAttribute(pairs, cudaFuncAttributeMaxDynamicSharedMemorySize, 200 << 10);
  cudaLaunchAttribute size{cudaLaunchAttributeClusterDimension};
  size.val.clusterDim = {SIZE, 1, 1};
  const cudaLaunchConfig_t configuration{4, 1, 200 << 10, nullptr, &size, 1};
  cudaLaunchKernelEx(&configuration, pairs);
  return cudaDeviceSynchronize();
}
