// expect: verified
// The C++ interface: a load that a cuda::barrier counts, and a store.
#include <cassert>
#include <cuda/barrier>

namespace bulk = cuda::device::experimental;

__global__ void increment(int* data) {
  __shared__ alignas(16) int tile[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> full;
  if (threadIdx.x == 0) {
    init(&full, blockDim.x);
    bulk::fence_proxy_async_shared_cta();
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    cuda::device::memcpy_async_tx(tile, data, cuda::aligned_size_t<16>(128), full);
    cuda::device::barrier_expect_tx(full, 128);
    bulk::cp_async_bulk_global_to_shared(tile + 32, data + 32, 128, full);
  }
  full.wait(threadIdx.x == 0 ? cuda::device::barrier_arrive_tx(full, 1, 128) : full.arrive());
  ++tile[threadIdx.x];
#ifndef NO_FENCE
  bulk::fence_proxy_async_shared_cta();
#endif
  __syncthreads();
  if (threadIdx.x != 0) return;
  bulk::cp_async_bulk_shared_to_global(data, tile, sizeof tile);
  bulk::cp_async_bulk_commit_group();
  bulk::cp_async_bulk_wait_group_read<0>();
}

int main() {
  int* data;
  cudaMallocManaged(&data, 64 * sizeof(int));
  for (int i = 0; i < 64; ++i) data[i] = i;
  increment<<<1, 64>>>(data);
  cudaDeviceSynchronize();
  for (int i = 0; i < 64; ++i) assert(data[i] == i + 1);
}
