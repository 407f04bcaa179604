// expect: verified
// args: --kernel multiply --grid 1 --block 64
// A tile of a product, of which only the first rows and columns exist. Each macro breaks one rule.
#include <mma.h>

using namespace nvcuda::wmma;

#ifndef OFFSET
#define OFFSET 0
#endif
#ifndef STRIDE
#define STRIDE 24
#endif
#ifndef ROWS_READ
#define ROWS_READ 5
#endif
#ifndef COLUMNS_READ
#define COLUMNS_READ 6
#endif
#ifndef LANES
#define LANES 32
#endif

__global__ void multiply(const half* a, const half* b, float* c) {
  __shared__ half left[2][16 * 24], right[2][16 * 24];
  __shared__ float sums[2][16 * 16];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  for (int i = lane; i < 5 * 16; i += 32) left[warp][i / 16 * 24 + i % 16] = a[i];
  for (int i = lane; i < 6 * 16; i += 32) right[warp][i / 16 * 24 + i % 16] = b[i];
#ifndef NO_BARRIER_BEFORE
  __syncwarp();
#endif

  fragment<matrix_a, 16, 16, 16, half, row_major> first;
  fragment<matrix_b, 16, 16, 16, half, col_major> second;
  fragment<accumulator, 16, 16, 16, float> sum;
#ifndef NOT_FILLED
  fill_fragment(sum, 0.0f);
#endif
#if defined(OWN_POINTERS)
  load_matrix_sync(first, left[lane / 16], STRIDE);
#elif defined(LOCAL)
  alignas(32) half own[256] = {};
  load_matrix_sync(first, own, 16);
#else
  load_matrix_sync(first, left[warp] + OFFSET, STRIDE);
#endif
  load_matrix_sync(second, right[warp], 24);
  if (lane < LANES) mma_sync(sum, first, second, sum);
#ifdef ONE_TILE
  store_matrix_sync(sums[0], sum, 16, mem_row_major);
#else
  store_matrix_sync(sums[warp], sum, 16, mem_row_major);
#endif
#ifndef NO_BARRIER_AFTER
  __syncwarp();
#endif
  for (int row = 0; row < ROWS_READ && lane < COLUMNS_READ; ++row) c[row * 64 + threadIdx.x] = sums[warp][row * 16 + lane];
}
