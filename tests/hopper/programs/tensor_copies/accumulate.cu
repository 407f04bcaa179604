// expect: verified
// Each block adds a box of one matrix to the same box of another. The box is half outside, and all its bytes count.
#include "../matrix_map.h"

#ifndef PARAMETER
#define PARAMETER const __grid_constant__
#endif
#ifndef ALIGNMENT
#define ALIGNMENT 128
#endif
#ifndef X
#define X 4
#endif
#ifndef EXPECTED
#define EXPECTED sizeof tile
#endif
#ifndef PITCH
#define PITCH 8
#endif
#ifndef HEIGHT
#define HEIGHT 4
#endif

__global__ void add(PARAMETER CUtensorMap in, const __grid_constant__ CUtensorMap out) {
  __shared__ uint64_t full;
  __shared__ alignas(ALIGNMENT) int tile[4][4];
  initialize(&full, 1);
  arriveAndExpect(&full, EXPECTED);
  loadBox(tile, &in, X, 2, &full);
  wait(&full, 0);
  asm volatile("cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.tile.bulk_group [%0, {4, 2}], [%1];" ::"l"(&out),
               "r"(shared(tile)));
  commit();
  waitForReads<0>();
}

int main() {
  int *in = countingTo(32), *out = countingTo(32);
  CUtensorMap to = mapOf(in, 8, 4, 8, 4, 4);
  cuTensorMapReplaceAddress(&to, out);
  add<<<2, 1>>>(mapOf(in, 8, HEIGHT, PITCH, 4, 4), to);
  cudaDeviceSynchronize();
  for (int i = 0; i < 32; ++i) assert(out[i] == (i >= 16 && i % 8 >= 4 ? 3 * i : i));
}
