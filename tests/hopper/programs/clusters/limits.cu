// expect: verified
// Launches at the limits of clusters, with no instruction that needs sm_90, and the questions about those limits.
#include <cassert>

#ifndef BOUND
#define BOUND 4
#endif

__global__ void plain() {}
__global__ void __launch_bounds__(32, 1, BOUND) bounded() {}

void launch(void (*kernel)(), unsigned grid, unsigned cluster) {
  cudaLaunchAttribute size{cudaLaunchAttributeClusterDimension};
  size.val.clusterDim = {cluster, 1, 1};
  const cudaLaunchConfig_t configuration{grid, 1, 0, nullptr, &size, 1};
  cudaLaunchKernelEx(&configuration, kernel);
  int blocks = 0, clusters = 0;
  cudaOccupancyMaxPotentialClusterSize(&blocks, kernel, &configuration);
  cudaOccupancyMaxActiveClusters(&clusters, kernel, &configuration);
  assert(blocks == cluster && clusters > 0);
}

int main() {
#ifdef UNEVEN
  launch(plain, 12, 8);
#endif
  launch(plain, 16, 8);
  launch(bounded, 4, 4);
#ifndef PORTABLE
  cudaFuncSetAttribute(plain, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
#endif
  launch(plain, 16, 16);
  return cudaDeviceSynchronize();
}
