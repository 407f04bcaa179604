// expect: verified
// args: -arch=sm_90a
// Each type of `wgmma` gives the host's product, in each of PTX's canonical layouts.
#include "matrices.h"

enum { TRANSPOSES_A = 1, TRANSPOSES_B = 2, NEGATES = 4, IGNORES_D = 8, SPARSE = 16 };

#define D4 " {%0, %1, %2, %3},"
#define D12 " {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11},"
#define D18 " {%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17},"
#define SHARED "%18, %19,"
#define REGISTERS "{%20, %21, %22, %23}, %19,"
#define SIX(i) "+r"(d[i]), "+r"(d[i + 1]), "+r"(d[i + 2]), "+r"(d[i + 3]), "+r"(d[i + 4]), "+r"(d[i + 5])

#define FORM(Name, n_, k_, d_, a_, b_, flags_, text)                                                           \
  struct Name {                                                                                                \
    static constexpr int n = n_, k = k_, flags = flags_;                                                       \
    static constexpr Kind kindOfD = d_, kindOfA = a_, kindOfB = b_;                                            \
    __device__ static void multiply(uint32_t* d, uint64_t left, uint64_t right, uint32_t* a, uint32_t e) {     \
      asm volatile("wgmma.fence.sync.aligned; wgmma.mma_async" text                                            \
                   "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"                         \
                   : SIX(0), SIX(6), SIX(12)                                                                   \
                   : "l"(left), "l"(right), "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(e)                 \
                   : "memory");                                                                                \
    }                                                                                                          \
  };

FORM(Halves, 8, 16, F32, F16, F16, 0, ".sync.aligned.m64n8k16.f32.f16.f16" D4 SHARED "1, 1, 1, 0, 0;")
FORM(HalfSums, 16, 16, F16, F16, F16, NEGATES, ".sync.aligned.m64n16k16.f16.f16.f16" D4 SHARED "1, -1, 1, 0, 0;")
FORM(Transposed, 72, 16, F16, F16, F16, TRANSPOSES_A | TRANSPOSES_B, ".sync.aligned.m64n72k16.f16.f16.f16" D18 SHARED "1, -1, -1, 1, 1;")
FORM(FromRegisters, 24, 16, F32, BF16, BF16, TRANSPOSES_B | IGNORES_D, ".sync.aligned.m64n24k16.f32.bf16.bf16" D12 REGISTERS "0, 1, 1, 1;")
FORM(Singles, 8, 8, F32, TF32, TF32, NEGATES, ".sync.aligned.m64n8k8.f32.tf32.tf32" D4 SHARED "1, 1, -1;")
FORM(SinglesFromRegisters, 8, 8, F32, TF32, TF32, 0, ".sync.aligned.m64n8k8.f32.tf32.tf32" D4 REGISTERS "1, 1, 1;")
FORM(SmallFloats, 8, 32, F32, E4M3, E5M2, 0, ".sync.aligned.m64n8k32.f32.e4m3.e5m2" D4 SHARED "1, 1, 1;")
FORM(Bytes, 8, 32, S32, U8, S8, 0, ".sync.aligned.m64n8k32.satfinite.s32.u8.s8" D4 REGISTERS "1;")
FORM(Bits, 8, 256, S32, B1, B1, 0, ".sync.aligned.m64n8k256.s32.b1.b1.and.popc" D4 SHARED "1;")
FORM(SparseHalves, 8, 32, F32, F16, F16, SPARSE | TRANSPOSES_B, ".sp.sync.aligned.m64n8k32.f32.f16.f16" D4 SHARED "%24, 0, 1, 1, 1, 0, 1;")
FORM(SparseBytes, 8, 64, S32, S8, S8, SPARSE, ".sp.sync.aligned.m64n8k64.s32.s8.s8" D4 REGISTERS "%24, 0, 1;")

constexpr int matrixBytes = 16384;

// Writes a matrix whose swizzle is so many bytes wide, or 16 for none, and gives its descriptor. It begins `start`
// bytes into the pattern.
template <class Number>
__device__ uint64_t place(uint8_t* memory, Kind kind, int rows, int depth, bool isTransposed, int swizzle, int start,
                          Number number) {
  const int width = widthOf(kind), t = 128 / width, line = swizzle / 16 * t;
  const int leading = swizzle == 16 ? 1536 : 4096, stride = swizzle == 16 ? 128 : 8 * swizzle;
  for (int piece = threadIdx.x; piece < rows * depth / t; piece += 128) {
    const int row = isTransposed ? piece / depth * t : piece % rows, k = isTransposed ? piece % depth : piece / rows * t;
    int offset = start;
    if (!isTransposed) offset += row % 8 * swizzle + row / 8 * stride + k / t * (swizzle == 16 ? leading : 16);
    if (isTransposed && swizzle == 16) offset += row / t * stride + k % 8 * 16 + k / 8 * leading;
    if (isTransposed && swizzle != 16) offset += row % line * 2 + row / line * (leading / 2) + k % 8 * swizzle + k / 8 * stride;
    uint32_t* words = (uint32_t*)(memory + (offset ^ (offset >> 3 & (swizzle - 16))));
    for (int i = 0; i < 4; ++i) words[i] = 0;
    for (int i = 0; i < t; ++i) put(words, kind, i, isTransposed ? number(row + i, k) : number(row, k + i));
  }
  const uint64_t address = __cvta_generic_to_shared(memory) & 0x3FFFF;
  const uint64_t mode = swizzle == 128 ? 1 : swizzle == 64 ? 2 : swizzle == 32 ? 3 : 0;
  return (address + start) >> 4 | uint64_t(isTransposed && swizzle != 16 ? leading / 2 : leading) >> 4 << 16 |
         uint64_t(stride) >> 4 << 32 | (address >> 7 & 7) << 49 | mode << 62;
}

template <class Form>
__global__ void multiply(int swizzle, int start, int base) {
  __shared__ alignas(1024) uint8_t first[matrixBytes], second[matrixBytes];
  constexpr int depth = Form::flags & SPARSE ? Form::k / 2 : Form::k, run = 32 / widthOf(Form::kindOfA);
  const uint64_t left = place(first + base, Form::kindOfA, 64, depth, Form::flags & TRANSPOSES_A, swizzle, start,
                              [](int row, int k) { return elementOfA(Form::kindOfA, row, k); });
  const uint64_t right = place(second + base, Form::kindOfB, Form::n, Form::k, Form::flags & TRANSPOSES_B, swizzle, start,
                               [](int column, int k) { return elementOfB(Form::kindOfB, k, column); });
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();

  const int top = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4, inGroup = threadIdx.x % 4;
  uint32_t a[4] = {}, d[18] = {};
  for (int i = 0; i < 4 * run; ++i)
    put(a, Form::kindOfA, i, elementOfA(Form::kindOfA, top + i / run % 2 * 8, (i / run / 2 * 4 + inGroup) * run + i % run));
  for (int i = 0; i < Form::n / 2; ++i)
    put(d, Form::kindOfD, i, elementOfC(top + i / 2 % 2 * 8, i / 4 * 8 + inGroup * 2 + i % 2));
  Form::multiply(d, left, right, a, metadataOf(Form::kindOfA, threadIdx.x, run == 2 ? 2 : 4, 0));
  for (int i = 0; i < Form::n / 2; ++i)
    results[(top + i / 2 % 2 * 8) * Form::n + i / 4 * 8 + inGroup * 2 + i % 2] = get(d, Form::kindOfD, i);
}

template <class Form>
void check(int swizzle, int start = 0, int base = 0) {
  multiply<Form><<<1, 128>>>(swizzle, start, base);
  compare({Form::kindOfA, Form::kindOfB, 64, Form::n, Form::k, (Form::flags & SPARSE) != 0, false,
           (Form::flags & IGNORES_D) == 0, Form::flags & NEGATES ? -1 : 1});
}

int main() {
  for (int swizzle = 16; swizzle <= 128; swizzle *= 2) {
    check<HalfSums>(swizzle);
    check<Transposed>(swizzle);
  }
  check<Halves>(128, 96);      // further along K in the same pattern
  check<Halves>(128, 0, 384);  // a pattern that needs a base offset
  check<FromRegisters>(32);
  check<Singles>(64);
  check<SinglesFromRegisters>(16);
  check<SmallFloats>(128);
  check<Bytes>(32);
  check<Bits>(16);
  check<SparseHalves>(16);
  check<SparseBytes>(64);
}
