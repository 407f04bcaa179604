// expect: verified
// Fenced spins on several words end.
#include "words.h"
__device__ atomic_int wants[2], turn;
__device__ int count;
__global__ void run() {
  const int me = blockIdx.x;
  wants[me].store(1, relaxed);
  __threadfence();
  turn.store(1 - me, relaxed);
  __threadfence();
  while (wants[1 - me].load(acquire) == 1 && turn.load(acquire) != me) {}
  ++count;
  wants[me].store(0, release);
}
int main() {
  run<<<2, 1>>>();
  return cudaDeviceSynchronize();
}
