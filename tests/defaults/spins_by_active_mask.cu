// A lane spins for ever once it has had the other in its mask, while the other comes to the same call again.
__device__ int flag;

__global__ void spin() {
  for (int round = 0; round < 2; ++round) {
    if (__activemask() == 3 && threadIdx.x == 1) {
      while (atomicAdd(&flag, 0) == 0) {}
    }
  }
}

int main() {
  spin<<<1, 2>>>();
  return cudaDeviceSynchronize();
}
