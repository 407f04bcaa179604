// expect: assertion
// The lane that asks for the active mask does not wait for the other, so it may draw the first ticket.
#include <cassert>

__device__ int tickets;
__device__ unsigned seen[2];

__global__ void draw() {
  if (threadIdx.x == 0) {
    seen[0] = __activemask();
    assert(atomicAdd(&tickets, 1) == 1);
  } else {
    seen[1] = atomicAdd(&tickets, 1);
  }
}

int main() {
  draw<<<1, 2>>>();
  return cudaDeviceSynchronize();
}
