// What the programs here share. N is the number of threads, and B the size of a block.
#include <cstdlib>
#ifndef N
#define N 4
#endif
#ifndef B
#define B (N < 256 ? N : 256)
#endif
template <class T>
T* managed(int count, T value) {
  T* p;
  cudaMallocManaged(&p, count * sizeof(T));
  for (int i = 0; i < count; i++) p[i] = value;
  return p;
}
__device__ inline int me() { return blockIdx.x * blockDim.x + threadIdx.x; }
