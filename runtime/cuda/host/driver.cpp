// The driver's functions for tensor maps, and the ways to look them up.
#include <model/host/driver_api.h>
#include <string.h>

#include "../common/errors.h"
#include "../common/limits.h"
#include "../common/tensor_maps.h"

using namespace __cudart;

namespace {

ElementType elementTypeOf(CUtensorMapDataType type) {
  switch (type) {
    case CU_TENSOR_MAP_DATA_TYPE_FLOAT64: return ElementType::F64;
    case CU_TENSOR_MAP_DATA_TYPE_BFLOAT16: return ElementType::Bf16;
    case CU_TENSOR_MAP_DATA_TYPE_FLOAT32_FTZ: return ElementType::F32Ftz;
    default: return static_cast<ElementType>(type);
  }
}

const char* faultOfAddress(const TensorMap& map) {
  return uintptr_t(map.base) % (map.interleave == CU_TENSOR_MAP_INTERLEAVE_32B ? 32 : 16) == 0
             ? nullptr
             : "the address of its tensor is no multiple of 16 (32 if so interleaved)";
}

const char* fillAxes(TensorMap& map, unsigned rank, const uint64_t* sizes, const uint64_t* strides, const uint32_t* box,
                     const uint32_t* steps) {
  map.lastAxis = rank - 1 < TensorMap::maxRank ? rank - 1 : TensorMap::maxRank;
  if (map.lastAxis == TensorMap::maxRank) return map.fault();
  if (sizes == nullptr || box == nullptr || steps == nullptr || (rank > 1 && strides == nullptr))
    return "an array of its dimensions or strides is null";
  for (unsigned axis = 0; axis < rank; ++axis) {
    if ((sizes[axis] - 1) >> 32 != 0) return "a dimension of its tensor is not from 1 to 2^32";
    map.lastInTensor[axis] = sizes[axis] - 1;
    map.lastInBox[axis] = box[axis] - 1;
    map.skipped[axis] = steps[axis] - 1 < UINT8_MAX ? steps[axis] - 1 : UINT8_MAX;
    if (axis != 0) map.strides[axis - 1] = strides[axis - 1];
  }
  return map.fault();
}

// A program may see the error and go on. If it uses the map all the same, the map tells why that fails.
CUresult store(CUtensorMap* result, TensorMap map) {
  if (uintptr_t(result) % 64 != 0) map.refusal = "it is not aligned to 64 bytes";
  if (result == nullptr) map.refusal = "its place is null";
  if (result != nullptr) __builtin_memcpy(static_cast<void*>(result), &map, sizeof map);
  if (map.refusal == nullptr) return CUDA_SUCCESS;
  __ts_note(__TS_WARNING, "the tensor map is refused: %s (CUDA_ERROR_INVALID_VALUE)", map.refusal);
  return CUDA_ERROR_INVALID_VALUE;
}

void* driverFunction(const char* name) {
  if (strcmp(name, "cuTensorMapEncodeTiled") == 0) return (void*)cuTensorMapEncodeTiled;
  if (strcmp(name, "cuTensorMapEncodeIm2col") == 0) return (void*)cuTensorMapEncodeIm2col;
  if (strcmp(name, "cuTensorMapReplaceAddress") == 0) return (void*)cuTensorMapReplaceAddress;
  if (strcmp(name, "cuGetErrorName") == 0) return (void*)cuGetErrorName;
  if (strcmp(name, "cuGetErrorString") == 0) return (void*)cuGetErrorString;
  if (strcmp(name, "cuGetProcAddress") == 0) return (void*)cuGetProcAddress;
  __ts_unsupported("the driver's function %s", name);
}

}  // namespace

CUresult cuInit(unsigned flags) { return flags == 0 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; }

CUresult cuGetErrorName(CUresult error, const char** name) {
  if (error != CUDA_SUCCESS && error != CUDA_ERROR_INVALID_VALUE) __ts_unsupported("the driver's error %d", error);
  *name = error == CUDA_SUCCESS ? "CUDA_SUCCESS" : "CUDA_ERROR_INVALID_VALUE";
  return CUDA_SUCCESS;
}

// The driver and the runtime number their errors alike.
CUresult cuGetErrorString(CUresult error, const char** text) {
  *text = cudaGetErrorString(static_cast<cudaError_t>(error));
  return CUDA_SUCCESS;
}

CUresult cuTensorMapEncodeTiled(CUtensorMap* result, CUtensorMapDataType type, cuuint32_t rank, void* base,
                                const cuuint64_t* sizes, const cuuint64_t* strides, const cuuint32_t* box,
                                const cuuint32_t* steps, CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion promotion, CUtensorMapFloatOOBfill fill) {
  __ts_check(isNvidiaFrom(firstWithClusters), __TS_API_MISUSE, "tensor maps need sm_90 or later");
  TensorMap map{.base = static_cast<char*>(base),
                .type = elementTypeOf(type),
                .interleave = uint8_t(interleave),
                .swizzle = uint8_t(swizzle),
                .fillsWithNan = uint8_t(fill)};
  if (unsigned(type) > CU_TENSOR_MAP_DATA_TYPE_16U6_ALIGN16B || unsigned(interleave) > CU_TENSOR_MAP_INTERLEAVE_32B ||
      unsigned(swizzle) > CU_TENSOR_MAP_SWIZZLE_128B_ATOM_64B ||
      unsigned(promotion) > CU_TENSOR_MAP_L2_PROMOTION_L2_256B ||
      unsigned(fill) > CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA) {
    return store(result, {.refusal = "a type or a mode is none of its enumeration"});
  }
  if (map.type >= ElementType::Packed) __ts_unsupported("a tensor map of elements that are smaller than a byte");
  if (swizzle > CU_TENSOR_MAP_SWIZZLE_128B) __ts_unsupported("a swizzle that moves more than 16 bytes together");
  map.refusal = fillAxes(map, rank, sizes, strides, box, steps);
  if (map.refusal == nullptr) map.refusal = faultOfAddress(map);
  return store(result, map);
}

CUresult cuTensorMapEncodeIm2col(CUtensorMap*, CUtensorMapDataType, cuuint32_t, void*, const cuuint64_t*,
                                 const cuuint64_t*, const int*, const int*, cuuint32_t, cuuint32_t, const cuuint32_t*,
                                 CUtensorMapInterleave, CUtensorMapSwizzle, CUtensorMapL2promotion,
                                 CUtensorMapFloatOOBfill) {
  __ts_unsupported("a tensor map for im2col");
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* map, void* base) {
  if (map == nullptr) return store(map, {});
  TensorMap changed;
  __builtin_memcpy(&changed, static_cast<void*>(map), sizeof changed);
  changed.base = static_cast<char*>(base);
  if (changed.refusal == nullptr) changed.refusal = faultOfAddress(changed);
  return store(map, changed);
}

CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* status) {
  if (name == nullptr || function == nullptr || flags > CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM)
    return CUDA_ERROR_INVALID_VALUE;
  *function = driverFunction(name);
  const bool isTooOld = version < 12000 && strncmp(name, "cuGetError", strlen("cuGetError")) != 0;
  if (isTooOld && *function == (void*)cuGetProcAddress) __ts_unsupported("the cuGetProcAddress of CUDA 11");
  if (isTooOld) *function = nullptr;
  if (status != nullptr) *status = isTooOld ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT : CU_GET_PROC_ADDRESS_SUCCESS;
  return CUDA_SUCCESS;
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags, cudaDriverEntryPointQueryResult* status) {
  CUdriverProcAddressQueryResult found;
  if (cuGetProcAddress(name, function, int(version), flags, &found) != CUDA_SUCCESS)
    return fail(cudaErrorInvalidValue, "a function of the driver needs a name, a place and known flags");
  if (status != nullptr) *status = static_cast<cudaDriverEntryPointQueryResult>(found);
  return cudaSuccess;
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDART_VERSION, flags, status);
}
