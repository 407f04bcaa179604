// expect: verified
// args: --grid 2 --block 32
__global__ void k(int* a, int* b, int* c, int* out) {
  if (a < b && b < c) assert(a < c);
  assert((a < b) != (b < a) && (a - b > 0) == (b < a));
  (a < b ? a : b)[blockIdx.x * 32 + threadIdx.x] = 1;
}
