#include <cuda/atomic>

__global__ void gather(const unsigned* in, unsigned* parts, unsigned* tickets, unsigned* total) {
  parts[blockIdx.x] = 2 * in[blockIdx.x];
  cuda::atomic_ref<unsigned, cuda::thread_scope_device> counter(*tickets);
  if (counter.fetch_add(1, cuda::memory_order_acq_rel) != gridDim.x - 1) return;
  *total = 0;
  for (unsigned block = 0; block < gridDim.x; ++block) *total += parts[block];
}
