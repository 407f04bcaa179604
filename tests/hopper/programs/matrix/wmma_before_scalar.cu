// expect: verified
// args: --kernel load --grid 1 --block 32
// A tile with no declared alignment has enough if the scalar comes after it, and the build keeps that order.
#include <mma.h>

using namespace nvcuda::wmma;

__global__ void load(float* out) {
#ifdef SCALAR_FIRST
  __shared__ float scale;
  __shared__ float tile[256];
#else
  __shared__ float tile[256];
  __shared__ float scale;
#endif
  if (threadIdx.x == 0) scale = out[32];
  fragment<accumulator, 16, 16, 16, float> sum;
  fill_fragment(sum, 1.0f);
  store_matrix_sync(tile, sum, 16, mem_row_major);
  __syncwarp();
  out[threadIdx.x] = scale * tile[threadIdx.x];
}
