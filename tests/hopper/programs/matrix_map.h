// Tensor maps of matrices of int, for the tests.
#pragma once

#include <cuda.h>

#include "instructions.h"

inline CUtensorMap mapOf(int* matrix, unsigned width, unsigned height, unsigned pitch, unsigned boxWidth,
                         unsigned boxHeight, CUtensorMapSwizzle swizzle = CU_TENSOR_MAP_SWIZZLE_NONE) {
  const cuuint64_t sizes[] = {width, height}, strides[] = {pitch * sizeof(int)};
  const cuuint32_t box[] = {boxWidth, boxHeight}, steps[] = {1, 1};
  CUtensorMap map;
  cuTensorMapEncodeTiled(&map, CU_TENSOR_MAP_DATA_TYPE_INT32, 2, matrix, sizes, strides, box, steps,
                         CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE,
                         CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}
