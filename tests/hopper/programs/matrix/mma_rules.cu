// expect: verified
// args: -arch=sm_80
// `ldmatrix` and `mma` with sums of halves, where only some columns of B are set. Each macro breaks one rule.
#include <cuda_fp16.h>

#include <cassert>
#include <cstdint>

#ifndef OFFSET
#define OFFSET 0
#endif
#ifndef COLUMNS_READ
#define COLUMNS_READ 3
#endif
#ifndef THREADS
#define THREADS 32
#endif
#ifndef METADATA
#define METADATA 0x44444444
#endif

__global__ void multiply(const half* global) {
  __shared__ alignas(16) half a[16][24], b[16][8];
  const int lane = threadIdx.x;
  if (lane < 16) {
    for (int i = 0; i < 16; ++i) a[lane][i] = 1;
    for (int i = 0; i < 3; ++i) b[lane][i] = i;
  }
#ifndef NO_BARRIER
  __syncthreads();
#endif
#ifdef LANE_LEAVES
  if (lane == 31) return;
#endif
#ifdef GLOBAL
  const half* row = global;
#else
  const half* row = &a[lane % 16][lane / 16 * 8] + OFFSET;
#endif
  uint32_t left[4], right[2], sums[2] = {};
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(left[0]), "=r"(left[1]), "=r"(left[2]), "=r"(left[3])
               : "l"(row));
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%0, %1}, [%2];" : "=r"(right[0]), "=r"(right[1]) : "l"(b[lane % 16]));
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3, %4, %5}, {%6, %7}, {%0, %1};"
               : "+r"(sums[0]), "+r"(sums[1])
               : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right[0]), "r"(right[1]));
  asm volatile("mma.sp.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3}, {%4, %5}, {%0, %1}, %6, 0;"
               : "+r"(sums[0]), "+r"(sums[1])
               : "r"(left[0]), "r"(left[1]), "r"(right[0]), "r"(right[1]), "r"(METADATA));
  for (int i = 0; i < 2; ++i) {
    const int column = lane % 4 * 2 + i;
    if (column < COLUMNS_READ) assert(__half2float(__ushort_as_half(sums[0] >> 16 * i)) == 24 * column);
  }
}

int main() {
  half* global;
  cudaMalloc(&global, 16);
  multiply<<<1, THREADS>>>(global);
  cudaFree(global);
}
