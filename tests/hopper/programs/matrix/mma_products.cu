// expect: verified
// args: -arch=sm_90
// Each shape and type of `mma`, dense and sparse, gives the host's product.
#include <type_traits>

#include "matrices.h"

#define D2 " {%0, %1},"
#define D4 " {%0, %1, %2, %3},"
#define A1 "{%4},"
#define A2 "{%4, %5},"
#define A4 "{%4, %5, %6, %7},"
#define A8 "{%4, %5, %6, %7, %8, %9, %10, %11},"
#define B1_ "{%12},"
#define B2 "{%12, %13},"
#define B4 "{%12, %13, %14, %15},"
#define C2 "{%0, %1}"
#define C4 "{%0, %1, %2, %3}"

#define FOUR(how, words, i) how(words[i]), how(words[i + 1]), how(words[i + 2]), how(words[i + 3])
#define NARROW : FOUR("+r", d, 0) : FOUR("r", a, 0), FOUR("r", a, 4), FOUR("r", b, 0), "r"(metadata)
#define WIDE : FOUR("+l", d, 0) : FOUR("l", a, 0), FOUR("l", a, 4), FOUR("l", b, 0)

#define FORM(Name, m_, k_, d_, a_, b_, selector_, ...)                                   \
  struct Name {                                                                          \
    static constexpr int m = m_, k = k_, selector = selector_;                           \
    static constexpr Kind kindOfD = d_, kindOfA = a_, kindOfB = b_;                      \
    using Word = std::conditional_t<d_ == F64, uint64_t, uint32_t>;                      \
    __device__ static void multiply(Word* d, Word* a, Word* b, uint32_t metadata) {      \
      asm volatile(__VA_ARGS__);                                                         \
    }                                                                                    \
  };
#define DENSE(Name, m, k, d, a, b, OPERANDS, text) FORM(Name, m, k, d, a, b, -1, "mma.sync.aligned." text ";" OPERANDS)
#define SPARSE(Name, m, k, d, a, b, selector, text) \
  FORM(Name, m, k, d, a, b, selector, "mma.sp::ordered_metadata.sync.aligned." text ", %16, " #selector ";" NARROW)

DENSE(M16K8F16ToF16, 16, 8, F16, F16, F16, NARROW, "m16n8k8.row.col.f16.f16.f16.f16" D2 A2 B1_ C2)
DENSE(M16K8F16ToF32, 16, 8, F32, F16, F16, NARROW, "m16n8k8.row.col.f32.f16.f16.f32" D4 A2 B1_ C4)
DENSE(M16K16F16ToF16, 16, 16, F16, F16, F16, NARROW, "m16n8k16.row.col.f16.f16.f16.f16" D2 A4 B2 C2)
DENSE(M16K16F16ToF32, 16, 16, F32, F16, F16, NARROW, "m16n8k16.row.col.f32.f16.f16.f32" D4 A4 B2 C4)
DENSE(M16K8BF16ToF32, 16, 8, F32, BF16, BF16, NARROW, "m16n8k8.row.col.f32.bf16.bf16.f32" D4 A2 B1_ C4)
DENSE(M16K16BF16ToF32, 16, 16, F32, BF16, BF16, NARROW, "m16n8k16.row.col.f32.bf16.bf16.f32" D4 A4 B2 C4)
DENSE(M16K4TF32ToF32, 16, 4, F32, TF32, TF32, NARROW, "m16n8k4.row.col.f32.tf32.tf32.f32" D4 A2 B1_ C4)
DENSE(M16K8TF32ToF32, 16, 8, F32, TF32, TF32, NARROW, "m16n8k8.row.col.f32.tf32.tf32.f32" D4 A4 B2 C4)
DENSE(M16K16E5M2ToF16, 16, 16, F16, E5M2, E4M3, NARROW, "m16n8k16.row.col.f16.e5m2.e4m3.f16" D2 A2 B1_ C2)
DENSE(M16K32E4M3ToF32, 16, 32, F32, E4M3, E5M2, NARROW, "m16n8k32.row.col.f32.e4m3.e5m2.f32" D4 A4 B2 C4)
DENSE(M8K4F64ToF64, 8, 4, F64, F64, F64, WIDE, "m8n8k4.row.col.f64.f64.f64.f64" D2 A1 B1_ C2)
DENSE(M16K4F64ToF64, 16, 4, F64, F64, F64, WIDE, "m16n8k4.row.col.f64.f64.f64.f64" D4 A2 B1_ C4)
DENSE(M16K8F64ToF64, 16, 8, F64, F64, F64, WIDE, "m16n8k8.row.col.f64.f64.f64.f64" D4 A4 B2 C4)
DENSE(M16K16F64ToF64, 16, 16, F64, F64, F64, WIDE, "m16n8k16.row.col.f64.f64.f64.f64" D4 A8 B4 C4)
DENSE(M8K16S8ToS32, 8, 16, S32, S8, U8, NARROW, "m8n8k16.row.col.s32.s8.u8.s32" D2 A1 B1_ C2)
DENSE(M16K16U8ToS32, 16, 16, S32, U8, S8, NARROW, "m16n8k16.row.col.s32.u8.s8.s32" D4 A2 B1_ C4)
DENSE(M16K32S8ToS32, 16, 32, S32, S8, S8, NARROW, "m16n8k32.row.col.s32.s8.s8.s32" D4 A4 B2 C4)
DENSE(M8K32S4ToS32, 8, 32, S32, S4, U4, NARROW, "m8n8k32.row.col.s32.s4.u4.s32" D2 A1 B1_ C2)
DENSE(M16K32U4ToS32, 16, 32, S32, U4, S4, NARROW, "m16n8k32.row.col.s32.u4.s4.s32" D4 A2 B1_ C4)
DENSE(M16K64S4ToS32, 16, 64, S32, S4, S4, NARROW, "m16n8k64.row.col.s32.s4.s4.s32" D4 A4 B2 C4)
DENSE(M8K128B1ToS32, 8, 128, S32, B1, B1, NARROW, "m8n8k128.row.col.s32.b1.b1.s32.xor.popc" D2 A1 B1_ C2)
DENSE(M16K128B1ToS32, 16, 128, S32, B1, B1, NARROW, "m16n8k128.row.col.s32.b1.b1.s32.and.popc" D4 A2 B1_ C4)
DENSE(M16K256B1ToS32, 16, 256, S32, B1, B1, NARROW, "m16n8k256.row.col.s32.b1.b1.s32.and.popc" D4 A4 B2 C4)
SPARSE(SparseM16K16F16ToF32, 16, 16, F32, F16, F16, 3, "m16n8k16.row.col.f32.f16.f16.f32" D4 A2 B2 C4)
SPARSE(SparseM16K32F16ToF16, 16, 32, F16, F16, F16, 1, "m16n8k32.row.col.f16.f16.f16.f16" D2 A4 B4 C2)
SPARSE(SparseM16K32BF16ToF32, 16, 32, F32, BF16, BF16, 0, "m16n8k32.row.col.f32.bf16.bf16.f32" D4 A4 B4 C4)
SPARSE(SparseM16K8TF32ToF32, 16, 8, F32, TF32, TF32, 2, "m16n8k8.row.col.f32.tf32.tf32.f32" D4 A2 B2 C4)
SPARSE(SparseM16K16TF32ToF32, 16, 16, F32, TF32, TF32, 1, "m16n8k16.row.col.f32.tf32.tf32.f32" D4 A4 B4 C4)
SPARSE(SparseM16K32S8ToS32, 16, 32, S32, S8, U8, 1, "m16n8k32.row.col.s32.s8.u8.s32" D4 A2 B2 C4)
SPARSE(SparseM16K64E4M3ToF32, 16, 64, F32, E4M3, E4M3, 0, "m16n8k64.row.col.f32.e4m3.e4m3.f32" D4 A4 B4 C4)
SPARSE(SparseM16K64S4ToS32, 16, 64, S32, S4, U4, 1, "m16n8k64.row.col.s32.s4.u4.s32" D4 A2 B2 C4)
SPARSE(SparseM16K128U4ToS32, 16, 128, S32, U4, S4, 0, "m16n8k128.row.col.s32.u4.s4.s32" D4 A4 B4 C4)

template <class Form>
__global__ void multiply() {
  const int group = threadIdx.x / 4, inGroup = threadIdx.x % 4;
  constexpr int width = widthOf(Form::kindOfA), run = width == 64 ? 1 : 32 / width, halves = Form::m / 8;
  constexpr int depth = Form::selector < 0 ? Form::k : Form::k / 2;
  typename Form::Word a[8] = {}, b[4] = {}, d[4] = {};
  for (int i = 0; i < Form::m * depth / 32; ++i) {
    const int row = group + i / run % halves * 8, k = (i / run / halves * 4 + inGroup) * run + i % run;
    put(a, Form::kindOfA, i, elementOfA(Form::kindOfA, row, k));
  }
  for (int i = 0; i < Form::k / 4; ++i)
    put(b, Form::kindOfB, i, elementOfB(Form::kindOfB, (i / run * 4 + inGroup) * run + i % run, group));
  for (int i = 0; i < 2 * halves; ++i) put(d, Form::kindOfD, i, elementOfC(group + i / 2 * 8, inGroup * 2 + i % 2));
  const int holders = depth * width / (width >= 16 ? 128 : 64);
  Form::multiply(d, a, b, Form::selector < 0 ? 0 : metadataOf(Form::kindOfA, threadIdx.x, holders, Form::selector));
  for (int i = 0; i < 2 * halves; ++i) results[(group + i / 2 * 8) * 8 + inGroup * 2 + i % 2] = get(d, Form::kindOfD, i);
}

template <class Form>
void check(bool countsDifferences = false) {
  multiply<Form><<<1, 32>>>();
  compare({Form::kindOfA, Form::kindOfB, Form::m, 8, Form::k, Form::selector >= 0, countsDifferences});
}

int main() {
  check<M16K8F16ToF16>();
  check<M16K8F16ToF32>();
  check<M16K16F16ToF16>();
  check<M16K16F16ToF32>();
  check<M16K8BF16ToF32>();
  check<M16K16BF16ToF32>();
  check<M16K4TF32ToF32>();
  check<M16K8TF32ToF32>();
  check<M16K16E5M2ToF16>();
  check<M16K32E4M3ToF32>();
  check<M8K4F64ToF64>();
  check<M16K4F64ToF64>();
  check<M16K8F64ToF64>();
  check<M16K16F64ToF64>();
  check<M8K16S8ToS32>();
  check<M16K16U8ToS32>();
  check<M16K32S8ToS32>();
  check<M8K32S4ToS32>();
  check<M16K32U4ToS32>();
  check<M16K64S4ToS32>();
  check<M8K128B1ToS32>(true);
  check<M16K128B1ToS32>();
  check<M16K256B1ToS32>();
  check<SparseM16K16F16ToF32>();
  check<SparseM16K32F16ToF16>();
  check<SparseM16K32BF16ToF32>();
  check<SparseM16K8TF32ToF32>();
  check<SparseM16K16TF32ToF32>();
  check<SparseM16K32S8ToS32>();
  check<SparseM16K64E4M3ToF32>();
  check<SparseM16K64S4ToS32>();
  check<SparseM16K128U4ToS32>();
}
