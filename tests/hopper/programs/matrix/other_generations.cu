// expect: verified
// args: --kernel multiply --grid 1 --block 32 --arg isBlackwell=0
// An instruction that is not modelled costs nothing until it is reached.
__global__ void multiply(int isBlackwell, float* d) {
  if (!isBlackwell) return;
  asm volatile("mma.sync.aligned.m16n8k32.row.col.kind::f8f6f4.f32.e2m1.e2m1.f32 {%0, %1, %2, %3}, {0, 0, 0, 0}, {0, 0}, {%0, %1, %2, %3};"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]));
}
