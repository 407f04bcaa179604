// expect: verified
// A launch overlaps only the kernel before it. It still comes after a copy, and after the events that it waits for.
#include <cassert>

__global__ void set(int* value) { *value = 1; }
__global__ void check(const int* value) { assert(*value == 1); }

void launchEarly(const int* value, cudaStream_t stream) {
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t configuration{1, 1, 0, stream, &early, 1};
  cudaLaunchKernelEx(&configuration, check, value);
}

int main() {
  int* values;
  cudaMalloc(&values, 3 * sizeof(int));
  cudaStream_t own, other;
  cudaEvent_t done;
  cudaStreamCreate(&own);
  cudaStreamCreate(&other);
  cudaEventCreate(&done);
  set<<<1, 1, 0, other>>>(values);
  cudaEventRecord(done, other);
  set<<<1, 1, 0, own>>>(values + 1);
  cudaStreamWaitEvent(own, done);
#ifdef READS_OWN
  launchEarly(values + 1, own);
#endif
  launchEarly(values, own);
  cudaMemcpyAsync(values + 2, values + 1, sizeof(int), cudaMemcpyDeviceToDevice, own);
  launchEarly(values + 2, own);
  return cudaFree(values);
}
