// expect: data-race
// The second kernel may start early from sm_90 on, and does not wait for the first.
__device__ int value, copy;

__global__ void produce() { value = 1; }
__global__ void consume() { copy = value; }

int main() {
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t configuration{1, 1, 0, nullptr, &early, 1};
  produce<<<1, 1>>>();
  cudaLaunchKernelEx(&configuration, consume);
  return cudaDeviceSynchronize();
}
