// expect: verified
// args: -arch=sm_80
// Each shape and type of <mma.h> gives the host's product, from matrices with padding that lie either way.
#include <mma.h>

#include <type_traits>

#include "matrices.h"

using namespace nvcuda::wmma;
namespace narrow = experimental::precision;

constexpr int lineBytes = 160;

template <class Element>
using Stored = std::conditional_t<std::is_same_v<Element, precision::tf32>, float,
                                  std::conditional_t<std::is_same_v<Element, narrow::s4> || std::is_same_v<Element, narrow::u4> ||
                                                         std::is_same_v<Element, narrow::b1>,
                                                     void, Element>>;

template <class Number>
__device__ void fill(uint64_t* matrix, Kind kind, int rows, int columns, bool isRowMajor, Number number) {
  const int line = threadIdx.x;
  uint64_t* words = matrix + line * lineBytes / 8;
  for (int i = 0; i < lineBytes / 8; ++i) words[i] = 0;
  for (int i = 0; line < (isRowMajor ? rows : columns) && i < (isRowMajor ? columns : rows); ++i)
    put(words, kind, i, isRowMajor ? number(line, i) : number(i, line));
}

template <int m, int n, int k, class Element, class LayoutA, class LayoutB, class D, class C>
__global__ void multiply(Kind kind, Kind kindOfC, layout_t layout, bool countsDifferences) {
  __shared__ alignas(32) uint64_t a[32 * lineBytes / 8], b[32 * lineBytes / 8], c[32 * lineBytes / 8];
  __shared__ alignas(32) D d[m * n];
  fill(a, kind, m, k, std::is_same_v<LayoutA, row_major>, [&](int i, int j) { return elementOfA(kind, i, j); });
  fill(b, kind, k, n, std::is_same_v<LayoutB, row_major>, [&](int i, int j) { return elementOfB(kind, i, j); });
  fill(c, kindOfC, m, n, layout == mem_row_major, [](int i, int j) { return elementOfC(i, j); });
  __syncwarp();

  fragment<matrix_a, m, n, k, Element, LayoutA> left;
  fragment<matrix_b, m, n, k, Element, LayoutB> right;
  fragment<accumulator, m, n, k, C> addend;
  fragment<accumulator, m, n, k, D> sum;
  load_matrix_sync(left, (const Stored<Element>*)a, 8 * lineBytes / widthOf(kind));
  load_matrix_sync(right, (const Stored<Element>*)b, 8 * lineBytes / widthOf(kind));
  load_matrix_sync(addend, (const C*)c, lineBytes / sizeof(C), layout);
  if constexpr (std::is_same_v<Element, narrow::b1>) {
    bmma_sync(sum, left, right, addend, countsDifferences ? experimental::bmmaBitOpXOR : experimental::bmmaBitOpAND);
  } else {
    mma_sync(sum, left, right, addend);
  }
  store_matrix_sync(d, sum, layout == mem_row_major ? n : m, layout);
  __syncwarp();
  for (int i = threadIdx.x; i < m * n; i += 32) results[i] = float(d[layout == mem_row_major ? i : i % n * m + i / n]);
}

template <int m, int n, int k, class Element, class LayoutA, class LayoutB, class D, class C = D>
void check(Kind kind, Kind kindOfC, layout_t layout, bool countsDifferences = false) {
  multiply<m, n, k, Element, LayoutA, LayoutB, D, C><<<1, 32>>>(kind, kindOfC, layout, countsDifferences);
  compare({kind, kind, m, n, k, false, countsDifferences});
}

template <int m, int n>
void checkShape() {
  check<m, n, 16, half, row_major, col_major, half>(F16, F16, mem_row_major);
  check<m, n, 16, half, col_major, row_major, half, float>(F16, F32, mem_col_major);
  check<m, n, 16, half, row_major, row_major, float, half>(F16, F16, mem_col_major);
  check<m, n, 16, __nv_bfloat16, col_major, col_major, float>(BF16, F32, mem_row_major);
  check<m, n, 16, signed char, row_major, col_major, int>(S8, S32, mem_row_major);
  check<m, n, 16, unsigned char, col_major, row_major, int>(U8, S32, mem_col_major);
}

int main() {
  checkShape<16, 16>();
  checkShape<32, 8>();
  checkShape<8, 32>();
  check<16, 16, 8, precision::tf32, row_major, col_major, float>(TF32, F32, mem_row_major);
  check<16, 16, 8, precision::tf32, col_major, row_major, float>(TF32, F32, mem_col_major);
  check<8, 8, 4, double, row_major, col_major, double>(F64, F64, mem_row_major);
  check<8, 8, 4, double, col_major, row_major, double>(F64, F64, mem_col_major);
  check<8, 8, 32, narrow::s4, row_major, col_major, int>(S4, S32, mem_row_major);
  check<8, 8, 32, narrow::u4, row_major, col_major, int>(U4, S32, mem_col_major);
  check<8, 8, 128, narrow::b1, row_major, col_major, int>(B1, S32, mem_row_major);
  check<8, 8, 128, narrow::b1, row_major, col_major, int>(B1, S32, mem_row_major, true);
}
