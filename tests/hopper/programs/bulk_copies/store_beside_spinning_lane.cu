// expect: verified
// The lane that stores does not wait for the others of its warp, which spin until it is done.
#include "../instructions.h"

__global__ void fill(int* out) {
  __shared__ alignas(16) int row[4];
  __shared__ int isDone;
  if (threadIdx.x == 0) isDone = 0;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int& each : row) each = 7;
    fenceProxy();
    store(out, row, sizeof row);
    commit();
    waitForGroups<0>();
    atomicExch(&isDone, 1);
  } else {
    while (atomicAdd(&isDone, 0) == 0) {}
  }
}

int main() {
  fill<<<1, 2>>>(countingTo(4));
  return cudaDeviceSynchronize();
}
