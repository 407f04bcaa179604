// `transpose` mirrors a square matrix of n by n elements in its diagonal, with a block of 8 by 8 threads for each tile.
#include <turnstile.h>

__global__ void transpose(const int* in, int* out, int n);

constexpr int n = 16;
static __managed__ int in[n * n], out[n * n];

int main() {
  int before[n * n];
  TURNSTILE_ARBITRARY(before, n * n);
  for (int i = 0; i < n * n; ++i) in[i] = before[i];
  transpose<<<dim3(n / 8, n / 8), dim3(8, 8)>>>(in, out, n);
  cudaDeviceSynchronize();
  for (int row = 0; row < n; ++row) {
    for (int column = 0; column < n; ++column) TURNSTILE_ASSERT(out[row * n + column] == before[column * n + row]);
  }
}
