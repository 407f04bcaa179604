// expect: verified
// args: -arch=sm_80 --kernel multiply --grid 1 --block 32
// Two columns of the result share a register. The lanes that hold the last column of B may leave it unset.
#ifndef COLUMNS
#define COLUMNS 8
#endif

__global__ void multiply(unsigned* out) {
  unsigned b, sums[2];
  if (threadIdx.x / 4 < COLUMNS) b = 0x3C003C00;
  asm volatile("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %2}, {%3}, {%4, %4};"
               : "=r"(sums[0]), "=r"(sums[1])
               : "r"(0x3C003C00), "r"(b), "r"(0));
  out[threadIdx.x] = sums[0];
}
