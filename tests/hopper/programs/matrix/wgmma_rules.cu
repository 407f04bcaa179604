// expect: verified
// args: -arch=sm_90a --kernel multiply --grid 1 --block 128
// Two groups of products, of which the first is read while the second is in flight. Each macro breaks one rule.
#include <cstdint>

#ifndef SCALE_D
#define SCALE_D 0
#endif
#ifndef PENDING
#define PENDING 1
#endif
#ifndef STRIDE
#define STRIDE 256
#endif
#ifndef WARPS
#define WARPS 4
#endif

__device__ uint64_t describe(const void* matrix) {
  return (__cvta_generic_to_shared(matrix) & 0x3FFFF) >> 4 | uint64_t(128 >> 4) << 16 | uint64_t(STRIDE >> 4) << 32;
}

template <int scale>
__device__ void begin(float* d, uint64_t a, uint64_t b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %5, %6, 1, 1, 0, 0;"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
               : "l"(a), "l"(b), "n"(scale));
}

__global__ void multiply(const uint4* a, const uint4* b, float* c) {
  __shared__ alignas(128) uint4 left[2][128], right[16];
  const int thread = threadIdx.x;
  left[0][thread] = a[thread];
  left[1][thread] = a[128 + thread];
#ifdef PART_OF_B
  if (thread < 15) right[thread] = b[thread];
#else
  if (thread < 16) right[thread] = b[thread];
#endif
#ifndef NO_PROXY_FENCE
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
  __syncthreads();

  float first[4], second[4];
#ifndef NO_FENCE
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#endif
#ifdef OWN_DESCRIPTORS
  begin<SCALE_D>(first, describe(left[thread / 64]), describe(right));
#else
  if (thread / 32 < WARPS) begin<SCALE_D>(first, describe(left[0]), describe(right));
#endif
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
  begin<0>(second, describe(left[1]), describe(right));
#ifndef NO_COMMIT
  asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
#endif
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(PENDING) : "memory");
  c[thread] = first[0] + first[3];
  __syncthreads();
#ifdef REFILLS_SECOND
  left[1][thread] = a[thread];
#else
  left[0][thread] = a[thread];
#endif
#ifdef SCALES_SECOND
  second[1] *= 2;
#endif
  asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
  c[128 + thread] = second[1];
}
