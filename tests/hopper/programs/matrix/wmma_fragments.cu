// expect: verified
// args: -arch=sm_80
// Fragments have the toolkit's sizes, and hold the elements that ptxas loads into them for sm_80.
#include <mma.h>

#include <cassert>

using namespace nvcuda::wmma;

static_assert(fragment<matrix_a, 8, 32, 16, half, row_major>::num_elements == 16);
static_assert(fragment<matrix_a, 8, 32, 16, __nv_bfloat16, row_major>::num_elements == 4);
static_assert(fragment<matrix_b, 8, 32, 16, signed char, row_major>::num_elements == 16);
static_assert(sizeof(fragment<matrix_b, 16, 16, 8, precision::tf32, col_major>) == 16);
static_assert(sizeof(fragment<accumulator, 8, 8, 4, double>) == 16);
static_assert(fragment<matrix_a, 8, 8, 32, experimental::precision::u4, row_major>::num_storage_elements == 1);

// An element is 32 * its line + its place in the line. A lane's first one is at 32 * (lane / 4) + 2 * (lane % 4).
template <class Fragment, int count>
__device__ void expect(const Fragment& f, const int (&distances)[count], bool isTransposed = false) {
  const int group = threadIdx.x / 4, pair = threadIdx.x % 4 * 2;
  for (int i = 0; i < f.num_elements; ++i)
    assert(float(f.x[i]) == (isTransposed ? 32 * pair + group : 32 * group + pair) + distances[i % count]);
}

__global__ void look() {
  __shared__ alignas(32) half halves[1024];
  __shared__ alignas(32) float floats[1024];
  for (int i = threadIdx.x; i < 1024; i += 32) halves[i] = floats[i] = i;
  __syncwarp();

  fragment<matrix_a, 16, 16, 16, half, row_major> a;
  load_matrix_sync(a, halves, 32);
  expect(a, {0, 1, 256, 257, 8, 9, 264, 265});
  fragment<matrix_b, 16, 16, 16, half, col_major> b;
  load_matrix_sync(b, halves, 32);
  expect(b, {0, 1, 8, 9, 256, 257, 264, 265});
  fragment<matrix_b, 8, 32, 16, half, col_major> wideB;
  load_matrix_sync(wideB, halves, 32);
  expect(wideB, {0, 1, 256, 257, 8, 9, 264, 265, 512, 513, 768, 769, 520, 521, 776, 777});

  fragment<accumulator, 16, 16, 16, float> square;
  load_matrix_sync(square, floats, 32, mem_row_major);
  expect(square, {0, 1, 256, 257, 8, 9, 264, 265});
  fragment<accumulator, 32, 8, 16, float> high;
  load_matrix_sync(high, floats, 32, mem_row_major);
  expect(high, {0, 1, 256, 257, 512, 513, 768, 769});
  fragment<accumulator, 8, 32, 16, float> wide;
  load_matrix_sync(wide, floats, 32, mem_row_major);
  expect(wide, {0, 32, 8, 40, 16, 48, 24, 56}, true);

  // A stride of 0 repeats one row.
  load_matrix_sync(square, floats, 0, mem_row_major);
  assert(square.x[3] == threadIdx.x % 4 * 2 + 1);

  fill_fragment(a, 1.5f);
  assert(float(a.x[15]) == 1.5f);
  fragment<matrix_a, 8, 8, 32, experimental::precision::s4, row_major> nibbles;
  fill_fragment(nibbles, -2);
  assert(unsigned(nibbles.x[0]) == 0xEEEEEEEE);
  assert(__float_to_tf32(1 + 0x1p-11f) == 1 + 0x1p-10f);
}

int main() {
  look<<<1, 32>>>();
  cudaDeviceSynchronize();
}
