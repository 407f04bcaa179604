// expect: verified
// Whichever thread claims a vertex first queues it, and all go on with their own edges.
#include "../launch.h"
constexpr int blocks = 4, threads = 64, n = blocks * threads;
__global__ void run(int* word, int* data, int* out) {
  for (int edge = 1; edge <= 3; edge++) {
    const int vertex = (me() * edge + edge) % n;
    if (atomicCAS(&data[vertex], 0, 1) == 0) out[atomicAdd(word, 1)] = vertex;
  }
}
int main() {
  int *word = filled(n + 4, 0), *data = filled(4 * n, 0), *out = filled(4 * n, 0);
  run<<<blocks, threads>>>(word, data, out);
  cudaDeviceSynchronize();
  int sum = 0;
  for (int i = 0; i < *word; i++) sum += out[i];
  assert(sum == n * (n - 1) / 2);
}
