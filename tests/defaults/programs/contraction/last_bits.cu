// expect: verified
// The results of a device's maths functions are compared with a tolerance, or are round.
#include <cassert>
#include <cmath>

__global__ void compute(float x, float* results) {
  results[0] = expf(x);
  results[1] = __expf(x);
  assert(expf(x) == results[0] && __expf(x - x) == 1 && powf(2, 3) == 8);
}

int main() {
  float* results = nullptr;
  cudaMallocManaged(&results, 2 * sizeof(float));
  compute<<<1, 1>>>(1.3f, results);
  cudaDeviceSynchronize();
#if defined(EQUAL_TO_HOST)
  assert(results[0] == expf(1.3f));
#elif defined(EQUAL_TO_FAST)
  assert(results[0] == results[1]);
#else
  assert(fabsf(results[0] - expf(1.3f)) < 1e-5f && fabsf(results[0] - results[1]) < 1e-5f);
#endif
  return cudaFree(results);
}
