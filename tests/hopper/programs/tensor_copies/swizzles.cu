// expect: verified
// Each swizzle, on a box that hangs over all four edges of its matrix in turn, loaded and stored again.
#include "../matrix_map.h"

constexpr int width = 37, height = 20, pitch = 40, rows = 16;

// In each line of 128 bytes, PTX's tables exchange the pieces of 16 by the line's number.
__device__ int swizzled(int index, int piecesInSpan) { return index ^ index / 32 % piecesInSpan * 4; }

__global__ void copy(const __grid_constant__ CUtensorMap in, const __grid_constant__ CUtensorMap out, int columns,
                     int piecesInSpan, int x, int y) {
  __shared__ alignas(1024) int tile[32 * rows];
  __shared__ uint64_t full;
  if (threadIdx.x == 0) initialize(&full, 1);
  __syncthreads();
  if (threadIdx.x == 0) {
    arriveAndExpect(&full, columns * rows * sizeof(int));
    loadBox(tile, &in, x, y, &full);
  }
  wait(&full, 0);
  const int row = y + threadIdx.x;
  for (int column = x; column < x + columns; ++column) {
    const bool isInside = row >= 0 && row < height && column >= 0 && column < width;
    assert(tile[swizzled(threadIdx.x * columns + column - x, piecesInSpan)] == (isInside ? row * pitch + column : 0));
  }
  if (threadIdx.x != 0 || x < 0) return;
  storeBox(&out, x, y, tile);
  commit();
  waitForGroups<0>();
}

int main() {
  int *in = countingTo(pitch * height), *out = countingTo(pitch * height);
  for (int mode = 0; mode < 4; ++mode) {
    const int columns = 4 << mode, x = pitch - columns;
    const auto swizzle = CUtensorMapSwizzle(mode);
    const CUtensorMap from = mapOf(in, width, height, pitch, columns, rows, swizzle);
    const CUtensorMap to = mapOf(out, width, height, pitch, columns, rows, swizzle);
#ifdef IGNORES_SWIZZLE
    const int pieces = 1;
#else
    const int pieces = 1 << mode;
#endif
    copy<<<1, rows>>>(from, to, columns, pieces, -4, -3);
    copy<<<1, rows>>>(from, to, columns, pieces, 0, 1);
    cudaMemset(out, 0, pitch * height * sizeof(int));
    copy<<<1, rows>>>(from, to, columns, pieces, x, 9);
    cudaDeviceSynchronize();
    for (int i = 0; i < pitch * height; ++i) assert(out[i] == (i / pitch >= 9 && i % pitch >= x && i % pitch < width ? i : 0));
  }
}
