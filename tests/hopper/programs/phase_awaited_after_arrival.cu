// expect: verified
// args: --grid 1 --block 1
// The second phase has begun, but cannot end before the first has been waited for.
#include "instructions.h"

__global__ void early() {
  __shared__ uint64_t barrier;
  initialize(&barrier, 2);
  for (int arrival = 0; arrival < 3; ++arrival) arriveAndExpect(&barrier, 0);
  wait(&barrier, 0);
  arriveAndExpect(&barrier, 0);
  wait(&barrier, 1);
}
