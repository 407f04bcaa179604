// Each block raises its own flag, and takes the job only if the other's flag is still down.
#include <cassert>
#include <cuda/atomic>

#ifndef SEQUENTIAL
#define SEQUENTIAL 0
#endif
constexpr auto forStores = SEQUENTIAL ? cuda::memory_order_seq_cst : cuda::memory_order_release;
constexpr auto forLoads = SEQUENTIAL ? cuda::memory_order_seq_cst : cuda::memory_order_acquire;

__device__ cuda::atomic<int, cuda::thread_scope_device> flags[2];
__device__ int takers;

__global__ void take() {
  flags[blockIdx.x].store(1, forStores);
  if (flags[1 - blockIdx.x].load(forLoads) == 0) assert(atomicAdd(&takers, 1) == 0);
}

int main() {
  take<<<2, 1>>>();
  return cudaDeviceSynchronize();
}
