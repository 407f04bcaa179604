// `differences` gives out[i] = in[i + 1] - in[i] for the n - 1 pairs of neighbours among the n elements of `in`.
#include <turnstile.h>

__global__ void differences(const unsigned* in, unsigned* out, int n);

int main() {
  const int n = TURNSTILE_INPUT(N, 2, 8);
  unsigned before[8], *in, *out;
  TURNSTILE_ARBITRARY(before, 8);
  cudaMallocManaged(&in, n * sizeof(unsigned));
  cudaMallocManaged(&out, (n - 1) * sizeof(unsigned));
  for (int i = 0; i < n; ++i) in[i] = before[i];
  differences<<<2, 4>>>(in, out, n);
  cudaDeviceSynchronize();
  for (int i = 0; i < n - 1; ++i) TURNSTILE_ASSERT(out[i] == before[i + 1] - before[i]);
  cudaFree(in);
  cudaFree(out);
}
