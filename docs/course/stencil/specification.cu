// `smooth` replaces each of a ring's 40 cells with the sum of its two neighbours, and does so `steps` times.
#include <turnstile.h>

__global__ void smooth(unsigned* cells, int steps);

constexpr int n = 40, steps = 3;
static __managed__ unsigned cells[n];

int main() {
  unsigned expected[steps + 1][n];
  TURNSTILE_ARBITRARY(expected[0], n);
  for (int i = 0; i < n; ++i) cells[i] = expected[0][i];
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < n; ++i) expected[step + 1][i] = expected[step][(i + n - 1) % n] + expected[step][(i + 1) % n];
  }
  smooth<<<1, n>>>(cells, steps);
  cudaDeviceSynchronize();
  for (int i = 0; i < n; ++i) TURNSTILE_ASSERT(cells[i] == expected[steps][i]);
}
