// expect: verified
// The lane that asks for the active mask does not wait for the one that spins.
__device__ int flag;
__device__ unsigned seen;

__global__ void handOver() {
  if (threadIdx.x == 0) {
    seen = __activemask();
    atomicExch(&flag, 1);
  } else {
    while (atomicAdd(&flag, 0) == 0) {}
  }
}

int main() {
  handOver<<<1, 2>>>();
  return cudaDeviceSynchronize();
}
