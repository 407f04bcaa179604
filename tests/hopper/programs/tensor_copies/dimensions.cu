// expect: verified
// Boxes in one and five dimensions, with strides and NaN outside, by a function that is looked up in the driver.
#include <cudaTypedefs.h>

#include <cuda/barrier>

#include "../instructions.h"

namespace bulk = cuda::device::experimental;

__constant__ CUtensorMap line;

struct Parameters {
  int unused;
  CUtensorMap space;
};

__global__ void gather(const __grid_constant__ Parameters parameters) {
  __shared__ alignas(128) float box[2][1][2][2][4];
  __shared__ alignas(128) float row[8];
  __shared__ cuda::barrier<cuda::thread_scope_block> full;
  init(&full, 1);
  bulk::cp_async_bulk_tensor_5d_global_to_shared(box, &parameters.space, 0, 1, 0, 1, 1, full);
  bulk::cp_async_bulk_tensor_1d_global_to_shared(row, &line, 4, full);
  full.wait(cuda::device::barrier_arrive_tx(full, 1, sizeof box + sizeof row));
  for (int z = 0; z < 2; ++z) {
    for (int y = 0; y < 2; ++y) {
      assert(box[0][0][z][y][3] == 3 + 4 * (1 + 2 * y) + 16 * 3 * z + 64 + 128);
      assert(isnan(box[1][0][z][y][3]));
    }
  }
  assert(row[5] == 9 && isnan(row[6]));
}

int main() {
  float* numbers;
  cudaMallocManaged(&numbers, 256 * sizeof(float));
  for (int i = 0; i < 256; ++i) numbers[i] = i;
  void* function;
  cudaDriverEntryPointQueryResult status;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &function, 12000, cudaEnableDefault, &status);
  assert(status == cudaDriverEntryPointSuccess);
  const auto encode = [&](CUtensorMap* map, int rank, const cuuint64_t* sizes, const cuuint32_t* box) {
    const cuuint64_t strides[] = {16, 64, 256, 512};
    const cuuint32_t steps[] = {1, 2, 3, 1, 1};
    return reinterpret_cast<PFN_cuTensorMapEncodeTiled_v12000>(function)(
        map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, rank, numbers, sizes, strides, box, steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
        CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA);
  };
  const cuuint64_t sizes[] = {4, 4, 4, 2, 2}, length = 10, empty = 0;
  const cuuint32_t box[] = {4, 3, 4, 1, 2}, eight = 8, odd = 6, huge = 260;
  Parameters parameters{};
  CUtensorMap map;
  assert(encode(&map, 0, sizes, box) && encode(&map, 6, sizes, box) && encode(&map, 1, &empty, &eight));
  assert(encode(&map, 1, &length, &odd) && encode(&map, 1, &length, &huge));
  assert(!encode(&parameters.space, 5, sizes, box) && !encode(&map, 1, &length, &eight));
  cudaMemcpyToSymbol(line, &map, sizeof map);
  gather<<<1, 1>>>(parameters);
  return cudaDeviceSynchronize();
}
