// expect: verified
// args: --grid 4 --block 256
// An address of 32 bits may depend on arbitrary data.
#include "pipeline.h"

__global__ void lookUp(const unsigned char* in, int* out) {
  __shared__ int table[256];
  const int i = blockIdx.x * 256 + threadIdx.x;
  table[threadIdx.x] = i;
  __syncthreads();
  int value;
  asm volatile("ld.shared.u32 %0, [%1];" : "=r"(value) : "r"(smem(table) + 4U * in[i]));
  out[i] = value;
}
