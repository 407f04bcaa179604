// What the programs here share.
#include <cassert>
template <class T>
T* filled(int count, T value) {
  T* array;
  cudaMallocManaged(&array, count * sizeof(T));
  for (int i = 0; i < count; i++) array[i] = value;
  return array;
}
__device__ inline int me() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int all() { return gridDim.x * blockDim.x; }
