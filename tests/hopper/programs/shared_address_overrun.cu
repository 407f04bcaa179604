// expect: out-of-bounds
// args: --grid 1 --block 1
// An address of 32 bits that overruns one variable does not reach the next.
#include "pipeline.h"

__global__ void overrun(int* out) {
  __shared__ int first[256], second[1024];
  for (int& each : second) each = 0;
  asm volatile("ld.shared.u32 %0, [%1+2048];" : "=r"(*out) : "r"(smem(first)));
}
