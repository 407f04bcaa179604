// expect: verified
// args: -arch=sm_75
// `mma.m8n8k4` on halves is four products, whose factors may each lie either way.
#include "matrices.h"

#define FACTORS "r"(a[0]), "r"(a[1]), "r"(b[0]), "r"(b[1])
#define FOUR(how, words, i) how(words[i]), how(words[i + 1]), how(words[i + 2]), how(words[i + 3])
#define MULTIPLY(form, textOfD, textOfC)                                                           \
  asm volatile("mma.sync.aligned.m8n8k4." form " " textOfD ", {%8, %9}, {%10, %11}, " textOfC ";" \
               : FOUR("=r", d, 0), FOUR("=r", d, 4)                                                \
               : FACTORS, FOUR("r", c, 0), FOUR("r", c, 4))

template <bool isRowA, bool isRowB, Kind kindOfD, Kind kindOfC>
__global__ void multiply() {
  const int lane = threadIdx.x, corner = lane / 4 % 4 * 8, high = lane < 16 ? 0 : 4;
  const auto rowOf = [&](Kind kind, int i) { return corner + high + (kind == F16 ? lane % 4 : (lane & 1) + (i & 2)); };
  const auto columnOf = [&](Kind kind, int i) { return corner + (kind == F16 ? i : (i & 4) + (lane & 2) + (i & 1)); };
  uint32_t a[2] = {}, b[2] = {}, c[8] = {}, d[8];
  for (int i = 0; i < 4; ++i) {
    put(a, F16, i, elementOfA(F16, corner + high + (isRowA ? lane % 4 : i), isRowA ? i : lane % 4));
    put(b, F16, i, elementOfB(F16, isRowB ? lane % 4 : i, corner + high + (isRowB ? i : lane % 4)));
  }
  for (int i = 0; i < 8; ++i) put(c, kindOfC, i, elementOfC(rowOf(kindOfC, i), columnOf(kindOfC, i)));
  if (kindOfD == F16) {
    MULTIPLY("row.col.f16.f16.f16.f16", "{%0, %1, %2, %3}", "{%12, %13, %14, %15}");
  } else if (kindOfC == F16) {
    MULTIPLY("col.col.f32.f16.f16.f16", "{%0, %1, %2, %3, %4, %5, %6, %7}", "{%12, %13, %14, %15}");
  } else {
    MULTIPLY("row.row.f32.f16.f16.f32", "{%0, %1, %2, %3, %4, %5, %6, %7}", "{%12, %13, %14, %15, %16, %17, %18, %19}");
  }
  for (int i = 0; i < 8; ++i) {
    const int row = rowOf(kindOfD, i), column = columnOf(kindOfD, i);
    int sum = elementOfC(row, column);
    for (int k = 0; k < 4; ++k) sum += elementOfA(F16, row, k) * elementOfB(F16, k, column);
    assert(get(d, kindOfD, i) == sum);
  }
}

int main() {
  multiply<true, false, F16, F16><<<1, 32>>>();
  multiply<false, false, F32, F16><<<1, 32>>>();
  multiply<true, true, F32, F32><<<1, 32>>>();
  cudaDeviceSynchronize();
}
