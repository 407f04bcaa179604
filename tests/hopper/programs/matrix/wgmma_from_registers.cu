// expect: verified
// args: -arch=sm_90a --kernel multiply --grid 1 --block 128
// Each step sets new registers of A, so each needs a fence, although the accumulators do not.
#include <cstdint>

__global__ void multiply(float4* c) {
  __shared__ alignas(128) uint4 right[16];
  if (threadIdx.x < 16) right[threadIdx.x] = uint4{};
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
  const uint64_t descriptor = (__cvta_generic_to_shared(right) & 0x3FFFF) >> 4 | uint64_t(128 >> 4) << 16;
  float4 d = {};
  for (int step = 0; step < 2; ++step) {
    const uint4 left = make_uint4(step, step, step, step);
#ifdef ONE_FENCE
    if (step == 0)
#endif
      asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
    asm volatile(
        "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, {%4, %5, %6, %7}, %8, 1, 1, 1, 0;"
        "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
        : "+f"(d.x), "+f"(d.y), "+f"(d.z), "+f"(d.w)
        : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "l"(descriptor)
        : "memory");
  }
  c[threadIdx.x] = d;
}
