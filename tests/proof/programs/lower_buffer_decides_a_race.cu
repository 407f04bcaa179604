// expect: data-race
// args: --grid 1 --block 4
// The first buffer need not be the lower one.
__global__ void k(int* a, int* b) {
  if (b < a) a[0] = threadIdx.x;
}
