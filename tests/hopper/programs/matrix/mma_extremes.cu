// expect: verified
// args: -arch=sm_90
// Overflow, directed rounding, and the largest and smallest numbers of 8 bits.
#include <cassert>
#include <climits>
#include <cmath>

#define INTEGERS(modifier)                                                                                  \
  asm volatile("mma.sync.aligned.m8n8k16.row.col" modifier ".s32.s8.s8.s32 {%0, %1}, {%2}, {%2}, {%3, %3};" \
               : "=r"(first), "=r"(second)                                                                  \
               : "r"(0x01010101), "r"(INT_MAX - 3))

#define DOUBLES(rounding)                                                                                    \
  asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64" rounding " {%0, %1}, {%2}, {%2}, {%3, %3};" \
               : "=d"(sum), "=d"(other)                                                                      \
               : "d"(0x1p-40), "d"(1.0))

// The sum of 32 products of one e4m3 and one e5m2.
__device__ float sumOf(unsigned e4m3, unsigned e5m2) {
  float d[4] = {};
  asm volatile("mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e5m2.f32 {%0, %1, %2, %3}, {%4, %4, %4, %4}, {%5, %5}, {%0, %1, %2, %3};"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
               : "r"(e4m3 * 0x01010101), "r"(e5m2 * 0x01010101));
  return d[0];
}

__global__ void multiply() {
  int first, second;
  INTEGERS("");
  assert(first == INT_MIN + 12 && second == first);
  INTEGERS(".satfinite");
  assert(first == INT_MAX);

  double sum, other;
  DOUBLES("");
  assert(sum == 1 && other == 1);
  DOUBLES(".rp");
  assert(sum == 1 + 4 * 0x1p-52);

  assert(sumOf(0x7E, 0x3C) == 32 * 448 && sumOf(0x81, 0x7B) == -32 * 0x1p-9 * 57344);
  assert(isnan(sumOf(0x7F, 0x3C)) && isinf(sumOf(0x38, 0x7C)));
}

int main() {
  multiply<<<1, 32>>>();
  cudaDeviceSynchronize();
}
