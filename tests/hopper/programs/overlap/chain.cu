// expect: verified
// Three launches overlap. The third reads the first's result before its wait, which is safe because the second lets it
// begin only after waiting for the first.
#include <cassert>

__device__ int first, second, third;

__global__ void begin() {
  cudaTriggerProgrammaticLaunchCompletion();
  first = 1;
}

__global__ void proceed() {
#ifdef TRIGGERS_EARLY
  cudaTriggerProgrammaticLaunchCompletion();
#endif
  cudaGridDependencySynchronize();
  cudaTriggerProgrammaticLaunchCompletion();
  second = first + 1;
}

__global__ void finish() {
  const int early = first;
#ifdef WRITES_EARLY
  first = 0;
#endif
#ifndef NO_WAIT
  cudaGridDependencySynchronize();
#endif
  third = early + second;
}

void launchEarly(void (*kernel)(), cudaStream_t stream) {
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t configuration{1, 1, 0, stream, &early, 1};
  cudaLaunchKernelEx(&configuration, kernel);
}

int main() {
  begin<<<1, 1>>>();
  launchEarly(proceed, nullptr);
  launchEarly(finish, nullptr);
  int result;
  cudaMemcpyFromSymbol(&result, third, sizeof result);
  assert(result == 3);
}
