// expect: verified
// args: -arch=sm_90
// Instructions that no intrinsic of the other programs compiles to.
#include <cassert>

#define GIVES(instruction, x, y, z, expected)                                                          \
  do {                                                                                                 \
    unsigned result;                                                                                   \
    asm volatile("{" instruction "}" : "=r"(result) : "r"((x) * one), "r"((y) * one), "r"((z) * one)); \
    assert(result == unsigned(expected));                                                              \
  } while (0)

__global__ void computations(unsigned one) {
  GIVES("szext.wrap.s32 %0, %1, %2;", 0x1F8, 36, 0, -8);
  GIVES("szext.clamp.u32 %0, %1, %2;", -8, 36, 0, -8);
  GIVES("szext.wrap.s32 %0, %1, %2;", -1, 0, 0, 0);
  GIVES("mad24.hi.s32 %0, %1, %2, %3;", 0xFFFFFF, 0x10000, 5, 4);
  GIVES("cnot.b32 %0, %1;", 0, 0, 0, 1);
  GIVES("slct.u32.s32 %0, %1, %2, %3;", 4, 5, -1, 5);
  GIVES("add.s16x2 %0, %1, %2;", 0x0001FFFF, 0x00010002, 0, 0x00020001);
  GIVES("min.relu.s16x2 %0, %1, %2;", 0x0005FFFF, 0x00030002, 0, 0x00030000);
  GIVES("cvt.pack.sat.s8.s32.b32 %0, %1, %2, %3;", 300, -300, 0xABCD, 0xABCD7F80);
  GIVES("cvt.pack.sat.u16.s32 %0, %1, %2;", -1, 70000, 0, 0x0000FFFF);
  GIVES(".reg .pred p, q; setp.eq.u32 q, 0, 1; lop3.or.b32 _|p, %1, %2, %3, 0x80, q; selp.u32 %0, 1, 2, p;", 1, 3, 2, 2);
  GIVES("vsub.s32.u32.s32.sat %0.b1, %1.b0, %2.h1, %3;", 200, 0xFFFF0000, 0x11223344, 0x11227F44);
  GIVES("vmad.s32.s32.u32.shr7 %0, %1.b0, %2.b1, %3;", 0x80, 0x300, 0, -3);
  GIVES("vavrg4.s32.s32.s32 %0.b10, %1, %2.b4444, %3;", 0x0000FC02, 1, 0x55555555, 0x5555FE02);
  GIVES("vset2.s32.u32.lt.add %0, %1, %2, %3;", 0xFFFF0003, 0x00000002, 10, 11);
  GIVES("add.u32 %0, %1, (3 << 2) * 2 - 0b11 + WARP_SZ;", 1, 0, 0, 54);
  GIVES(".reg .v2 .u32 v; mov.u32 v.x, %1; mov.u32 v.y, %2; sub.u32 %0, v.y, v.x;", 2, 9, 0, 7);

  constexpr unsigned unit = 0x3F800000, three = 0x40400000, tiny = 0x30000000, minus = 0x80000000;
  GIVES("add.rp.f32 %0, %1, %2;", unit, tiny, 0, unit + 1);
  GIVES("sub.rz.f32 %0, %1, %2;", unit, tiny, 0, unit - 1);
  GIVES("sub.rm.f32 %0, %1, %1;", unit, 0, 0, minus);
  GIVES("fma.rm.f32 %0, %1, %2, %3;", minus | tiny, tiny, unit, unit - 1);
  GIVES("div.rz.f32 %0, %1, %2;", unit, three, 0, 0x3EAAAAAA);
  GIVES("rcp.rp.f32 %0, %1;", three, 0, 0, 0x3EAAAAAB);
  GIVES("sqrt.rp.f32 %0, %1;", 0x40000000, 0, 0, 0x3FB504F4);
  GIVES("sqrt.rm.f32 %0, %1;", 0x40000000, 0, 0, 0x3FB504F3);
  GIVES("div.approx.f32 %0, %1, %2;", 0x7F000000, 0x7F000000, 0, 0);
  GIVES("copysign.f32 %0, %1, %2;", minus, three, 0, minus | three);
  GIVES("max.xorsign.abs.f32 %0, %1, %2;", minus | three, minus | unit, 0, three);
  GIVES("cvt.rna.tf32.f32 %0, %1;", unit + 0x1000, 0, 0, unit + 0x2000);
  GIVES("cvt.rn.tf32.f32 %0, %1;", unit + 0x1000, 0, 0, unit);
  GIVES(".reg .pred p; testp.subnormal.f32 p, %1; selp.u32 %0, 1, 2, p;", minus | 1, 0, 0, 1);
  GIVES(".reg .pred p; testp.normal.f32 p, %1; selp.u32 %0, 1, 2, p;", 0, 0, 0, 1);
}

__global__ void lanes(unsigned one) {
  const unsigned lane = threadIdx.x;
  GIVES(".reg .pred p; elect.sync _|p, %1; selp.u32 %0, 1, 2, p;", -1, 0, 0, lane == 0 ? 1 : 2);
  if (lane >= 4) GIVES(".reg .pred p; elect.sync %0|p, %1;", 0xFFFFFFF0, 0, 0, 4);
  GIVES("match.any.sync.b32 %0, %1, %2;", lane / 16, -1, 0, lane < 16 ? 0xFFFF : 0xFFFF0000);
  GIVES(".reg .pred p; match.all.sync.b32 %0|p, %1, %2;", lane / 31, -1, 0, 0);
  GIVES("redux.sync.add.u32 %0, %1, %2;", lane, -1, 0, 496);
  if (lane < 5) GIVES("redux.sync.max.s32 %0, %1, %2;", lane - 2, 31, 0, 2);
}

// Three threads count by exchanges of 128 bits, and add pairs of halves.
__global__ void wideAtomics(unsigned one) {
  __shared__ __align__(16) unsigned long long both[2];
  __shared__ unsigned pair;
  if (threadIdx.x == 0) both[0] = both[1] = pair = 0;
  __syncthreads();
  unsigned long long low = 0, high = 0, expected;
  do {
    expected = low;
    asm volatile(
        "{ .reg .b128 old, now; .reg .b64 a, b; mov.b128 old, {%0, %1}; add.u64 a, %0, 1; add.u64 b, %1, 2;"
        "mov.b128 now, {a, b}; atom.cas.b128 old, [%2], old, now; mov.b128 {%0, %1}, old; }"
        : "+l"(low), "+l"(high)
        : "l"(both)
        : "memory");
    assert(high == 2 * low);
  } while (low != expected);
  __syncthreads();
  asm volatile("red.add.noftz.f16x2 [%0], %1;" ::"l"(&pair), "r"(0x40003C00 * one) : "memory");
  __syncthreads();
  assert(both[0] == 3 && both[1] == 6 && pair == 0x46004200);
}

int main() {
  computations<<<1, 1>>>(1);
  lanes<<<1, 32>>>(1);
  wideAtomics<<<1, 3>>>(1);
  return cudaDeviceSynchronize();
}
