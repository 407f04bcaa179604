// expect: data-race
// args: --grid any --block 32
__global__ void k(int* sums) {
  if (threadIdx.x == 0) sums[blockIdx.x % 300] = blockIdx.x;
}
