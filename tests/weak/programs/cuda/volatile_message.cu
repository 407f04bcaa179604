// expect: assertion
// args: --allow=volatile-sync
// As relaxed atomics, volatile accesses may be stale too.
#include "words.h"
__device__ volatile int data, flag;
__global__ void run() {
  if (blockIdx.x == 0) {
    data = 1;
    flag = 1;
  } else if (flag == 1) {
    assert(data == 1);
  }
}
int main() {
  run<<<2, 1>>>();
  return cudaDeviceSynchronize();
}
