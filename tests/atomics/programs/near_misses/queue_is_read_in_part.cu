// expect: assertion
// The second kernel leaves out the last item.
#include "../launch.h"
__global__ void produce(int* count, int* queue) { queue[atomicAdd(count, 1)] = me(); }
__global__ void consume(const int* queue, int* out) {
  if (me() < 2) out[queue[me()]] = 1;
}
int main() {
  int *count = filled(1, 0), *queue = filled(3, 0), *out = filled(3, 0);
  produce<<<1, 3>>>(count, queue);
  consume<<<1, 3>>>(queue, out);
  cudaDeviceSynchronize();
  assert(out[0] == 1);
}
